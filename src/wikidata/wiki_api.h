#pragma once

#include <initializer_list>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <utility>
#include <vector>

#include "net/http.h"

namespace cineloom {

// The api.php of a MediaWiki site, asked as its etiquette wants: in series, and not while it lags.
class WikiApi {
 public:
  using Parameters = std::vector<std::pair<std::string, std::string>>;

  WikiApi(HttpClient& client, std::string url) : client_(client), url_(std::move(url)) {}

  // Throws Error(kSystem) unless the site gives an answer.
  nlohmann::json Ask(Parameters parameters);

  // The bytes of a file that an answer points to. Throws HttpError if no other would come either.
  std::string Fetch(const std::string& url);

 private:
  HttpReply Get(const std::string& url);

  HttpClient& client_;
  std::string url_;
};

// Null where the path leads nowhere. Replies leave out much, and write an empty map as [].
const nlohmann::json& At(const nlohmann::json& value, std::initializer_list<const char*> path);

// On one line; empty if there is no text there.
std::string TextAt(const nlohmann::json& value, std::initializer_list<const char*> path);

}  // namespace cineloom
