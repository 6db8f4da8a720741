#include "wikidata/wiki_api.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "text/utf8.h"

namespace cineloom {
namespace {

using Json = nlohmann::json;

constexpr int kLagSeconds = 5;
constexpr Patience kPatience{.attempts = 5};

}  // namespace

HttpReply WikiApi::Get(const std::string& url) {
  HttpRequest request;
  request.url = url;
  // Fifty items with all their statements can be large.
  request.max_reply_bytes = int64_t{64} << 20;
  HttpReply reply = client_.Send(request, kPatience);
  if (reply.Transient()) {
    throw HttpError(fmt::format("{} is busy (HTTP {}); try again later", HostOf(url), reply.status),
                    true);
  }
  if (!reply.Ok()) {
    throw Error(ErrorKind::kSystem,
                fmt::format("{} answers with HTTP {}{}", HostOf(url), reply.status,
                            reply.status == 403 ? "; it may want your e-mail address in "
                                                  "CINELOOM_CONTACT"
                                                : ""));
  }
  return reply;
}

Json WikiApi::Ask(Parameters parameters) {
  parameters.emplace_back("format", "json");
  parameters.emplace_back("maxlag", std::to_string(kLagSeconds));
  for (Retries retries(kPatience);;) {
    const HttpReply reply = Get(WithQuery(url_, parameters));
    Json answer = Json::parse(reply.body, nullptr, /*allow_exceptions=*/false);
    if (!answer.is_object()) {
      throw Error(ErrorKind::kSystem,
                  HostOf(url_) + " does not answer in JSON; the address must be a wiki's api.php");
    }
    // These come with HTTP 200.
    const std::string code = TextAt(answer, {"error", "code"});
    if (code.empty()) return answer;
    if (code != "maxlag" && code != "ratelimited") {
      throw Error(ErrorKind::kSystem,
                  fmt::format("{} refuses the request: {}", HostOf(url_),
                              Utf8Prefix(TextAt(answer, {"error", "info"}), 200)));
    }
    if (!retries.Wait(std::max<double>(reply.AskedWaitSeconds(), kLagSeconds))) {
      throw HttpError(fmt::format("{} is busy ({}); try again later", HostOf(url_), code), true);
    }
  }
}

std::string WikiApi::Fetch(const std::string& url) { return Get(url).body; }

const Json& At(const Json& value, std::initializer_list<const char*> path) {
  static const Json nothing;
  const Json* here = &value;
  for (const char* key : path) {
    const auto found = here->find(key);
    if (found == here->end()) return nothing;
    here = &*found;
  }
  return *here;
}

std::string TextAt(const Json& value, std::initializer_list<const char*> path) {
  const Json& found = At(value, path);
  return found.is_string() ? OneLine(found.get<std::string>()) : "";
}

}  // namespace cineloom
