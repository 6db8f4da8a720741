#include "memory/corrections_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <span>

#include "base/error.h"
#include "base/files.h"
#include "inputs/json_input.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;
using Type = InputNode::Type;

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

double ReadNumber(const TextFile& file, const InputNode& node) {
  double number = NAN;
  const char* end = node.text.data() + node.text.size();
  if (std::from_chars(node.text.data(), end, number).ptr != end || !std::isfinite(number))
    file.Fail(node.line, "a number is needed, not " + QuoteValue(node.text));
  return number;
}

const InputNode& Needed(const TextFile& file, const InputNode& map, std::string_view key) {
  const InputNode* field =
      map.type == Type::kMap ? InputFields(file, map).Find({FieldKey(key)}) : nullptr;
  if (field == nullptr) file.Fail(map.line, fmt::format(R"("{}" is missing)", key));
  return *field;
}

std::span<const InputNode> ListIn(const TextFile& file, const InputNode& map,
                                  std::string_view key) {
  const InputNode* field = InputFields(file, map).Find({key});
  if (field == nullptr) return {};
  if (field->type != Type::kList)
    file.Fail(field->line, fmt::format(R"("{}" must be a list, in [ ])", key));
  return field->children;
}

Pointer ReadPointer(const TextFile& file, const InputNode& node) {
  Pointer pointer{OneLine(Needed(file, node, "name").text), {}};
  if (pointer.name.empty()) file.Fail(node.line, "a name must be text");
  for (const InputNode& entry : ListIn(file, node, "anchors")) {
    Anchor& anchor = pointer.anchors.emplace_back(ReadNumber(file, Needed(file, entry, "time")));
    const std::span<const InputNode> box = ListIn(file, entry, "box");
    if (box.empty()) continue;
    if (box.size() != 4) file.Fail(entry.line, "a box is four numbers: x, y, width and height");
    const auto part = [&](int i) {
      return static_cast<float>(std::clamp(ReadNumber(file, box[i]), -9.0, 9.0));
    };
    anchor.box = {part(0), part(1), part(2), part(3)};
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
  const std::vector<InputNode> values = ParseJsonInput(file);
  if (values.size() != 1) file.Fail(0, "it must hold one JSON object; mend or remove it");
  const InputNode& root = values.front();
  Needed(file, root, "format_version");
  if (const int version = InputFields(file, root).Number({"formatversion"});
      version > kFormatVersion)
    throw NewerFormatError(file.name(), version, kFormatVersion);
  if (std::ranges::count(root.children, "corrections",
                         [](const InputNode& field) { return FieldKey(field.key); }) == 0)
    file.Fail(root.line, R"("corrections" is missing)");
  for (const InputNode& entry : ListIn(file, root, "corrections")) {
    corrections.push_back({ReadPointer(file, Needed(file, entry, "from")),
                           ReadPointer(file, Needed(file, entry, "to"))});
  }
  return corrections;
}

void WriteCorrections(const std::filesystem::path& path,
                      const std::vector<Correction>& corrections) {
  // One a line, so that a user can take one back with an editor.
  std::string text = fmt::format(R"({{"format_version": {}, "corrections": [)", kFormatVersion);
  for (const auto& [from, to] : corrections) {
    text += text.ends_with('[') ? "\n" : ",\n";
    text += Json{{"from", ToJson(from)}, {"to", ToJson(to)}}.dump();
  }
  PublishFile(path, text + "\n]}\n");
}

}  // namespace cineloom
