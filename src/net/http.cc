#include "net/http.h"

#include <curl/curl.h>
#include <fmt/format.h>
#include <openssl/evp.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ctime>
#include <exception>

#include "base/environment.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/signals.h"
#include "base/version.h"
#include "text/strings.h"

namespace cineloom {
namespace {

constexpr int kMostRedirects = 10;

template <auto Function>
struct Releaser {
  void operator()(auto* pointer) const { Function(pointer); }
};
using Easy = std::unique_ptr<CURL, Releaser<curl_easy_cleanup>>;
using Multi = std::unique_ptr<CURLM, Releaser<curl_multi_cleanup>>;
using HeaderList = std::unique_ptr<curl_slist, Releaser<curl_slist_free_all>>;
using CurlText = std::unique_ptr<char, Releaser<curl_free>>;

std::string PartOf(const std::string& url, CURLUPart part) {
  const std::unique_ptr<CURLU, Releaser<curl_url_cleanup>> parsed(curl_url());
  char* text = nullptr;
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK ||
      curl_url_get(parsed.get(), part, &text, CURLU_NO_DEFAULT_PORT) != CURLUE_OK) {
    return {};
  }
  return AsciiLower(CurlText(text).get());
}

// libcurl reads none of these variables itself. The system's bundle goes before libcurl's own,
// since that is where a site adds its authority.
std::string CertificateBundle() {
  for (const char* name : {"CURL_CA_BUNDLE", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"}) {
    if (std::string path = EnvironmentVariable(name); !path.empty()) return path;
  }
  for (const char* path : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
                           "/etc/ssl/ca-bundle.pem"}) {
    if (FileExists(path)) return path;
  }
  const std::filesystem::path own = InstalledFile("ssl/cacert.pem");
  return FileExists(own) ? own.native() : "";
}

// Leaves out libcurl's detailed text, whose timings would differ between two runs' archives.
HttpError Explain(CURLcode code, const std::string& host) {
  switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
      return {host + " cannot be reached", true};
    case CURLE_COULDNT_RESOLVE_PROXY:
      return {fmt::format("the proxy for {} cannot be reached", host), true};
    case CURLE_OPERATION_TIMEDOUT:
      return {host + " does not answer", true};
    case CURLE_PEER_FAILED_VERIFICATION:
      return {fmt::format("the certificate of {} is not trusted (see SSL_CERT_FILE)", host), false};
    case CURLE_SSL_CACERT_BADFILE:
      return {"no certificates can be read from " + Printable(CertificateBundle()), false};
    default:
      return {fmt::format("the connection to {} failed ({})", host, curl_easy_strerror(code)),
              true};
  }
}

// One request and its reply, with no redirect followed.
class Exchange {
 public:
  Exchange(CURLM* multi, const HttpRequest& request, const HttpClient::Receiver& receiver,
           curl_off_t& sent_bytes)
      : multi_(multi),
        request_(request),
        receiver_(receiver),
        sent_bytes_(sent_bytes),
        host_(HostOf(request.url)) {}
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange() {
    curl_easy_getinfo(easy_.get(), CURLINFO_SIZE_UPLOAD_T, &sent_bytes_);
    curl_multi_remove_handle(multi_, easy_.get());
  }

  HttpReply Run(const std::string& user_agent, const Patience& patience) {
    if (host_.empty()) throw HttpError("an address is not an http or https URL", false);
    SetOptions(user_agent, patience);
    curl_multi_add_handle(multi_, easy_.get());
    const CURLcode code = Finish(patience);
    if (fault_) std::rethrow_exception(fault_);
    if (code != CURLE_OK) throw Explain(code, host_);
    ReadHead();
    return std::move(reply_);
  }

  // Empty unless the reply is a redirect.
  std::string NextUrl() const {
    char* url = nullptr;
    curl_easy_getinfo(easy_.get(), CURLINFO_REDIRECT_URL, &url);
    return url != nullptr ? url : "";
  }

 private:
  void Set(CURLoption option, auto value) { curl_easy_setopt(easy_.get(), option, value); }

  void SetOptions(const std::string& user_agent, const Patience& patience) {
    for (const auto* list : {&request_.headers, &request_.secret_headers}) {
      for (const std::string& header : *list) {
        if (header.find_first_of("\r\n") != std::string::npos) {
          throw HttpError(fmt::format("a key or header for {} holds a line break", host_), false);
        }
        headers_.reset(curl_slist_append(headers_.release(), header.c_str()));
      }
    }
    Set(CURLOPT_URL, request_.url.c_str());
    Set(CURLOPT_HTTPHEADER, headers_.get());
    Set(CURLOPT_USERAGENT, user_agent.c_str());
    Set(CURLOPT_ACCEPT_ENCODING, request_.compressed ? "" : "identity");
    Set(CURLOPT_CONNECTTIMEOUT_MS, std::lround(patience.connect_seconds * 1000));
    Set(CURLOPT_TCP_KEEPALIVE, 1L);
    Set(CURLOPT_NOSIGNAL, 1L);
    Set(CURLOPT_QUICK_EXIT, 1L);  // Or giving up would wait for a name server that is not there.
    Set(CURLOPT_WRITEFUNCTION, &Exchange::OnBytes);
    Set(CURLOPT_WRITEDATA, this);
    if (request_.direct) Set(CURLOPT_PROXY, "");
    if (request_.body) {
      Set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body->size()));
      Set(CURLOPT_POSTFIELDS, request_.body->data());
    }
    if (const std::string file = CertificateBundle(); !file.empty()) {
      Set(CURLOPT_CAINFO, file.c_str());
    }
    if (const std::string folder = EnvironmentVariable("SSL_CERT_DIR"); !folder.empty()) {
      Set(CURLOPT_CAPATH, folder.c_str());
    }
  }

  // Polls, so as to see a signal or a silence at once.
  CURLcode Finish(const Patience& patience) {
    constexpr int kPollMilliseconds = 50;
    double deadline = SteadySeconds() + patience.answer_seconds;
    ThrowIfStopped();
    double unsignalled_at = SteadySeconds();
    while (true) {
      if (!StopSignalled()) unsignalled_at = SteadySeconds();
      if (SteadySeconds() >= unsignalled_at + request_.grace_seconds) ThrowIfStopped();
      const int64_t before = received_;
      int count = 0;
      if (curl_multi_perform(multi_, &count) != CURLM_OK) return CURLE_FAILED_INIT;
      if (const CURLMsg* done = curl_multi_info_read(multi_, &count)) return done->data.result;
      if (received_ > before) deadline = SteadySeconds() + patience.silence_seconds;
      if (SteadySeconds() > deadline) return CURLE_OPERATION_TIMEDOUT;
      curl_multi_poll(multi_, nullptr, 0, kPollMilliseconds, nullptr);
    }
  }

  void ReadHead() {
    if (reply_.status != 0) return;
    long status = 0;  // NOLINT(google-runtime-int): libcurl's type.
    curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &status);
    reply_.status = static_cast<int>(status);
    curl_header* header = nullptr;
    while ((header = curl_easy_nextheader(easy_.get(), CURLH_HEADER, -1, header)) != nullptr) {
      reply_.headers[AsciiLower(header->name)] = header->value;
    }
  }

  void Take(std::string_view bytes) {
    ReadHead();
    received_ += std::ssize(bytes);
    if (receiver_ && reply_.Ok()) {
      receiver_(reply_, bytes);
    } else if (received_ <= request_.max_reply_bytes) {
      reply_.body += bytes;
    } else {
      throw HttpError(fmt::format("{} sent more than {} bytes", host_, request_.max_reply_bytes),
                      false);
    }
  }

  // No exception may pass through libcurl.
  static size_t OnBytes(char* bytes, size_t /*size*/, size_t count, void* self) {
    auto& exchange = *static_cast<Exchange*>(self);
    try {
      exchange.Take({bytes, count});
      return count;
    } catch (...) {
      exchange.fault_ = std::current_exception();
      return CURL_WRITEFUNC_ERROR;
    }
  }

  CURLM* multi_;
  const HttpRequest& request_;
  const HttpClient::Receiver& receiver_;
  curl_off_t& sent_bytes_;
  std::string host_;
  HeaderList headers_;
  Easy easy_{curl_easy_init()};
  HttpReply reply_;
  int64_t received_ = 0;
  std::exception_ptr fault_;
};

std::optional<double> LeadingSeconds(std::string_view text) {
  uint64_t seconds = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), seconds).ec != std::errc()) return {};
  return static_cast<double>(seconds);
}

}  // namespace

bool HttpReply::Transient() const {
  return status == 408 || status == 429 || status == 500 || (status >= 502 && status <= 504);
}

std::string HttpReply::Header(const std::string& name) const {
  const auto found = headers.find(name);
  return found != headers.end() ? found->second : "";
}

double HttpReply::AskedWaitSeconds() const {
  const std::string after = Header("retry-after");
  if (const std::optional<double> seconds = LeadingSeconds(after)) return *seconds;
  if (const std::time_t date = curl_getdate(after.c_str(), nullptr); date > 0) {
    return std::max(0.0, std::difftime(date, std::time(nullptr)));
  }
  // As in `"resolvers";r=0;t=55`. It comes with other replies too, where it asks for no wait.
  const std::string limit = status == 429 ? Header("ratelimit") : "";
  for (const std::string_view piece : Split(limit, ';')) {
    if (Trim(piece).starts_with("t=")) return LeadingSeconds(Trim(piece).substr(2)).value_or(0);
  }
  return 0;
}

struct HttpClient::State {
  Multi multi;
  std::string user_agent;
  curl_off_t sent_bytes = 0;
};

HttpClient::HttpClient(const std::string& contact) : state_(std::make_unique<State>()) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (started == CURLE_OK) state_->multi.reset(curl_multi_init());
  if (!state_->multi) throw Error(ErrorKind::kSystem, "libcurl cannot start");
  state_->user_agent = fmt::format("Cineloom/{}{} libcurl/{}", Version(),
                                   contact.empty() ? "" : " (" + contact + ")",
                                   curl_version_info(CURLVERSION_NOW)->version);
}

HttpClient::~HttpClient() = default;

// libcurl could follow redirects itself, but would keep only Authorization from other hosts.
HttpReply HttpClient::SendOnce(const HttpRequest& request, const Patience& patience,
                               const Receiver& receiver) {
  std::optional<HttpRequest> moved;
  for (int redirects = 0; redirects <= kMostRedirects; ++redirects) {
    Exchange exchange(state_->multi.get(), moved ? *moved : request, receiver, state_->sent_bytes);
    HttpReply reply = exchange.Run(state_->user_agent, patience);
    const std::string next = exchange.NextUrl();
    const bool keeps_method = !request.body || reply.status == 307 || reply.status == 308;
    if (next.empty() || !keeps_method) return reply;
    if (!moved) moved = request;
    moved->url = next;
    if (OriginOf(next) != OriginOf(request.url)) moved->secret_headers.clear();
  }
  throw HttpError(HostOf(request.url) + " redirects without end", false);
}

HttpReply HttpClient::Send(const HttpRequest& request, const Patience& patience) {
  for (Retries retries(patience);;) {
    try {
      HttpReply reply = SendOnce(request, patience);
      if (!reply.Transient() || !retries.Wait(reply.AskedWaitSeconds())) return reply;
    } catch (const HttpError& error) {
      if (!error.transient() || !retries.Wait()) throw;
    }
  }
}

bool HttpClient::BodyWasSent() const { return state_->sent_bytes > 0; }

std::string HostOf(const std::string& url) {
  const std::string scheme = PartOf(url, CURLUPART_SCHEME);
  if (scheme != "http" && scheme != "https") return {};
  const std::string port = PartOf(url, CURLUPART_PORT);
  return PartOf(url, CURLUPART_HOST) + (port.empty() ? "" : ":" + port);
}

std::string OriginOf(const std::string& url) {
  return PartOf(url, CURLUPART_SCHEME) + "://" + HostOf(url);
}

// Servers that listen on every address print 0.0.0.0, which as a destination means this machine.
bool IsLoopback(const std::string& url) {
  const std::string host = PartOf(url, CURLUPART_HOST);
  const bool numeric = host.find_first_not_of("0123456789.") == std::string::npos;
  return host == "localhost" || host == "[::1]" || host == "0.0.0.0" ||
         (numeric && host.starts_with("127."));
}

std::string Unescaped(std::string_view text) {
  if (text.empty()) return {};
  return CurlText(curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), nullptr))
      .get();
}

std::string Base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(bytes.data()),
                              static_cast<int>(bytes.size())));
  return text;
}

std::string WithQuery(std::string url,
                      const std::vector<std::pair<std::string, std::string>>& parameters) {
  for (const auto& [name, value] : parameters) {
    const CurlText escaped(
        curl_easy_escape(nullptr, value.c_str(), static_cast<int>(value.size())));
    url +=
        fmt::format("{}{}={}", url.find('?') == std::string::npos ? '?' : '&', name, escaped.get());
  }
  return url;
}

}  // namespace cineloom
