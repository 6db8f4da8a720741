#include "memory/corrections_file.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/files.h"
#include "text/text_file.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormatVersion = 1;

double Rounded(double value) { return std::round(value * 1e4) / 1e4; }

Json ToJson(const Pointer& pointer) {
  Json json{{"name", pointer.name}};
  for (const auto& [seconds, box] : pointer.anchors) {
    Json anchor{{"time", Rounded(seconds)}};
    if (box)
      anchor["box"] = {Rounded(box->x), Rounded(box->y), Rounded(box->width), Rounded(box->height)};
    json["anchors"].push_back(std::move(anchor));
  }
  return json;
}

Pointer ToPointer(const Json& json) {
  Pointer pointer{OneLine(json.at("name").get<std::string>()), {}};
  if (pointer.name.empty()) throw std::invalid_argument("a name is empty");
  if (!json.contains("anchors")) return pointer;
  for (const Json& entry : json["anchors"].get_ref<const Json::array_t&>()) {
    Anchor& anchor = pointer.anchors.emplace_back(entry.at("time").get<double>());
    if (!entry.contains("box")) continue;
    const auto [x, y, width, height] = entry["box"].get<std::array<float, 4>>();
    anchor.box = {x, y, width, height};
  }
  return pointer;
}

}  // namespace

std::filesystem::path CorrectionsPath(const std::filesystem::path& archive) {
  return std::filesystem::path(archive).replace_extension(".names.json");
}

std::vector<Correction> ReadCorrections(const std::filesystem::path& path) {
  std::vector<Correction> corrections;
  if (!FileExists(path)) return corrections;
  const TextFile file(path, ErrorKind::kBadInput);
  try {
    const Json json = Json::parse(file.text());
    if (const int version = json.at("format_version"); version > kFormatVersion)
      throw NewerFormatError(Printable(path), version, kFormatVersion);
    for (const Json& entry : json.at("corrections").get_ref<const Json::array_t&>())
      corrections.push_back({ToPointer(entry.at("from")), ToPointer(entry.at("to"))});
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    const std::string_view cause = error.what();
    const size_t tag_end = cause.find("] ");
    file.Fail(0,
              fmt::format(
                  "{}; mend or remove the file",
                  OneLine(tag_end == std::string_view::npos ? cause : cause.substr(tag_end + 2))));
  }
  return corrections;
}

void WriteCorrections(const std::filesystem::path& path,
                      const std::vector<Correction>& corrections) {
  // One a line, so that a user can take one back with an editor.
  std::string text = fmt::format("{{\"format_version\": {}, \"corrections\": [", kFormatVersion);
  for (const auto& [from, to] : corrections) {
    text += text.ends_with('[') ? "\n" : ",\n";
    text += Json{{"from", ToJson(from)}, {"to", ToJson(to)}}.dump();
  }
  PublishFile(path, text + "\n]}\n");
}

}  // namespace cineloom
