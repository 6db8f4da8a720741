#include "llm/endpoint.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "base/environment.h"
#include "schema/llm.pb.h"
#include "text/scan.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

constexpr size_t kShortestRealKey = 8;

// A URL in the pieces between which a path is put.
struct Address {
  std::string_view origin;  // With any user and password.
  std::string path;
  std::string_view query;  // With its question mark.
};

Address SplitUrl(std::string_view url) {
  url = url.substr(0, url.find('#'));
  const size_t query = std::min(url.find('?'), url.size());
  const size_t path = std::min(url.find('/', url.find("//") + 2), query);
  Address address{url.substr(0, path), std::string(url.substr(path, query - path)),
                  url.substr(query)};
  while (address.path.ends_with('/')) address.path.pop_back();
  return address;
}

// Users give the host alone, the API's base, or the whole address of the call.
std::string ApiPath(const Server& server, const std::string& path) {
  const bool gemini = server.api() == Server::GEMINI;
  if (const size_t call = path.rfind(gemini ? "/models/" : "/chat/completions");
      call != std::string::npos) {
    return path.substr(0, call);
  }
  const bool versioned = std::ranges::any_of(Split(path, '/'), [](std::string_view step) {
    return step.size() > 1 && step[0] == 'v' && IsAsciiDigit(step[1]);
  });
  if (versioned) return path;
  return path + (gemini ? "/v1beta" : "/v1");
}

std::string KeyIn(const std::string& variable) {
  return std::string(Trim(EnvironmentVariable(variable.c_str())));
}

HttpRequest RequestFor(const Server& server, const Address& address, std::string_view path) {
  HttpRequest request;
  request.url = fmt::format("{}{}{}{}", address.origin, address.path, path, address.query);
  // A proxy would carry the pictures off this machine in the clear, to its own localhost.
  request.direct = IsLoopback(request.url) && OriginOf(request.url).starts_with("http:");
  if (const std::string variable = KeyVariable(server); !variable.empty()) {
    request.secret_headers.push_back(
        (server.api() == Server::GEMINI ? "x-goog-api-key: " : "Authorization: Bearer ") +
        KeyIn(variable));
  }
  return request;
}

// In every form that a server may echo, the longest first.
std::vector<std::string> Secrets(const Server& server) {
  std::vector<std::string> secrets;
  const auto add = [&](std::string_view written) {
    secrets.emplace_back(written);
    secrets.push_back(Unescaped(written));
  };
  for (const std::string& variable : server.key_variables()) secrets.push_back(KeyIn(variable));
  const Address address = SplitUrl(server.url());
  if (const size_t at = address.origin.rfind('@'); at != std::string_view::npos) {
    std::string_view password = address.origin.substr(0, at).substr(address.origin.find("//") + 2);
    const std::string_view user = TakeField(password, ':');
    add(password.empty() ? user : password);
    secrets.push_back(Base64(Unescaped(user) + ":" + Unescaped(password)));
  }
  for (std::string_view value : Split(address.query, '&')) {
    TakeField(value, '=');
    if (value.size() >= kShortestRealKey) add(value);
  }
  std::erase(secrets, "");
  std::ranges::sort(secrets, std::greater(), &std::string::size);
  return secrets;
}

void Hide(const std::string& secret, std::string& text) {
  constexpr std::string_view kMask = "***";
  for (size_t at = text.find(secret); at != std::string::npos;
       at = text.find(secret, at + kMask.size())) {
    text.replace(at, secret.size(), kMask);
  }
}

}  // namespace

std::string ServerLabel(const Server& server) {
  return fmt::format("{} at {}", server.model().empty() ? "the model" : server.model(),
                     HostOf(server.url()));
}

HttpRequest ApiRequest(const Server& server, std::string_view path) {
  Address address = SplitUrl(server.url());
  address.path = ApiPath(server, address.path);
  return RequestFor(server, address, path);
}

HttpRequest RootRequest(const Server& server, std::string_view path) {
  Address address = SplitUrl(server.url());
  address.path = ApiPath(server, address.path);
  if (address.path.ends_with("/v1")) address.path.resize(address.path.rfind('/'));
  return RequestFor(server, address, path);
}

HttpRequest UploadRequest(const Server& server, std::string_view path) {
  Address address = SplitUrl(server.url());
  address.path = ApiPath(server, address.path);
  address.path.insert(std::min(address.path.rfind('/'), address.path.size()), "/upload");
  return RequestFor(server, address, path);
}

std::string KeyVariable(const Server& server) {
  for (const std::string& variable : server.key_variables()) {
    if (!KeyIn(variable).empty()) return variable;
  }
  return {};
}

std::string KeyAdvice(const Server& server) {
  if (const std::string variable = KeyVariable(server); !variable.empty()) {
    return "check the key in " + variable;
  }
  if (server.key_variables().empty()) return "name the key's variable in key_variables";
  return fmt::format("put the key in {}", fmt::join(server.key_variables(), " or "));
}

std::string SafeMessage(const Server& server, std::string text) {
  constexpr size_t kLongestBytes = 400;
  // Hiding a stand-in such as "x" would only garble the message.
  constexpr size_t kShortestHidden = 4;
  text = OneLine(text);
  for (const std::string& secret : Secrets(server)) {
    if (secret.size() >= kShortestHidden) Hide(secret, text);
  }
  if (text.size() > kLongestBytes) return std::string(Utf8Prefix(text, kLongestBytes)) + "...";
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string WithoutSecrets(const Server& server, std::string text) {
  for (const std::string& secret : Secrets(server)) {
    const bool word = std::ranges::all_of(secret, IsAsciiLetter);
    if (secret.size() >= (word ? 2 * kShortestRealKey : kShortestRealKey)) Hide(secret, text);
  }
  return text;
}

}  // namespace cineloom
