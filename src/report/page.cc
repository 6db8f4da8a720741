#include "report/page.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/hash.h"
#include "base/version.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

// Raise it whenever a change to the code changes a page.
constexpr int kPageVersion = 1;

constexpr std::string_view kPageStyle =
#include "src/report/page.css.inc"
    ;
constexpr std::string_view kPageScript =
#include "src/report/page.js.inc"
    ;

constexpr std::string_view kCardStart =
    R"(<!doctype html><html lang="en"><meta charset="utf-8"><script type="application/json">)";
constexpr std::string_view kCardEnd = "</script>";

Json ObjectOrEmpty(const Json& json) { return json.is_object() ? json : Json::object(); }

}  // namespace

std::string PageKey(std::string_view source) {
  static const std::string looks = KeyBuilder().Add(kPageStyle).Add(kPageScript).Finish();
  return KeyBuilder().Add(kPageVersion).Add(looks).Add(source).Finish();
}

void WritePage(const fs::path& path, const Json& card, std::string_view title, std::string_view up,
               const Html& body) {
  std::string facts;
  for (const char byte : card.dump(-1, ' ', false, Json::error_handler_t::replace))
    facts += byte == '<' ? "\\u003c" : std::string(1, byte);
  const Html link = up.empty() ? Html() : Markup("<a href=\"{}\">All in this folder</a>", up);
  const std::string page = fmt::format(
      R"({}{}{}
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{} · Cineloom</title>
<style>
{}</style>
<nav><b>Cineloom</b>{}</nav>
<main>
{}</main>
<footer>Made by Cineloom {}</footer>
<script>
{}</script>
</html>
)",
      kCardStart, facts, kCardEnd, EscapeMarkup(title), kPageStyle, link.source(), body.source(),
      Version(), kPageScript);
  std::error_code missing;
  if (fs::file_size(path, missing) != page.size() || ReadFile(path) != page)
    PublishFile(path, page);
}

Json ReadCard(const fs::path& page) {
  std::string line;
  std::error_code missing;
  if (fs::is_regular_file(page, missing)) std::getline(std::ifstream(page), line);
  if (!line.starts_with(kCardStart) || !line.ends_with(kCardEnd)) return Json::object();
  return ObjectOrEmpty(Json::parse(line.begin() + kCardStart.size(), line.end() - kCardEnd.size(),
                                   nullptr, /*allow_exceptions=*/false));
}

Json ReadJsonObject(const fs::path& path) {
  std::error_code missing;
  if (!fs::is_regular_file(path, missing)) return Json::object();
  return ObjectOrEmpty(Json::parse(std::ifstream(path), nullptr, /*allow_exceptions=*/false));
}

std::string TextAt(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

}  // namespace cineloom
