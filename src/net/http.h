#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.h"
#include "net/retries.h"

// The only door to libcurl. It honours HTTPS_PROXY, http_proxy, ALL_PROXY and NO_PROXY, and trusts
// CURL_CA_BUNDLE, SSL_CERT_FILE and SSL_CERT_DIR, or else the system's certificates.

namespace cineloom {

struct HttpRequest {
  std::string url;
  // Each as "Name: value".
  std::vector<std::string> headers;
  // Keys and tokens. They follow a redirect only to the same scheme, host and port.
  std::vector<std::string> secret_headers;
  // Makes it a POST.
  std::optional<std::string> body;
  // Whether the reply may travel compressed. A range of a file must not.
  bool compressed = true;
  int64_t max_reply_bytes = int64_t{32} << 20;
  // Goes past any proxy.
  bool direct = false;
  // How long the reply is still awaited after a signal: for one that is being paid for.
  double grace_seconds = 0;
};

struct HttpReply {
  bool Ok() const { return status / 100 == 2; }
  // Whether asking again may help.
  bool Transient() const;
  // By its name in lower case; empty if there is none.
  std::string Header(const std::string& name) const;
  // The wait that Retry-After or RateLimit asks for; 0 if neither does.
  double AskedWaitSeconds() const;

  int status = 0;
  std::map<std::string, std::string> headers;
  std::string body;
};

// No whole reply came. Its text names the host, and never the rest of the URL, which may be secret.
class HttpError : public Error {
 public:
  HttpError(const std::string& message, bool transient)
      : Error(ErrorKind::kSystem, message), transient_(transient) {}

  bool transient() const { return transient_; }

 private:
  bool transient_;
};

// Keeps its connections open between requests. Use it from one thread at a time. A signal ends any
// call with Error(kStopped).
class HttpClient {
 public:
  // Takes the pieces of a successful reply's body as they come, in place of HttpReply::body.
  using Receiver = std::function<void(const HttpReply& head, std::string_view bytes)>;

  // `contact` goes into the User-Agent, for servers that want to know who is asking.
  explicit HttpClient(const std::string& contact = "");
  ~HttpClient();

  // Follows redirects, and returns a reply of any status, or throws HttpError.
  HttpReply SendOnce(const HttpRequest& request, const Patience& patience,
                     const Receiver& receiver = {});

  // The same, but tries again after a transient fault.
  HttpReply Send(const HttpRequest& request, const Patience& patience = {});

  // Whether any of the last request's body left, so that a server may have acted on it.
  bool BodyWasSent() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// "host" or "host:port"; empty unless `url` is an http or https URL.
std::string HostOf(const std::string& url);

// "scheme://host" or "scheme://host:port".
std::string OriginOf(const std::string& url);

// Whether `url` names this machine, as localhost or by a loopback address.
bool IsLoopback(const std::string& url);

// Undoes the %XX escapes of a part of a URL.
std::string Unescaped(std::string_view text);

std::string Base64(std::string_view bytes);

// `url` with these names and values added to its query.
std::string WithQuery(std::string url,
                      const std::vector<std::pair<std::string, std::string>>& parameters);

}  // namespace cineloom
