#include "weights/manifest.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <google/protobuf/text_format.h>
#include <yaml-cpp/yaml.h>

#include <filesystem>

#include "base/error.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

WeightFile ReadWeightFile(const YAML::Node& node) {
  WeightFile file;
  file.name = node["file"].as<std::string>();
  file.sha256 = node["sha256"].as<std::string>("");
  if (const YAML::Node hub = node["hub"]) {
    file.repo = hub["repo"].as<std::string>();
    file.revision = hub["revision"].as<std::string>();
    file.hub_path = hub["file"].as<std::string>();
    file.size = node["size"].as<int64_t>();
  }
  return file;
}

// Through Protobuf's text format, so that a new field of Model needs no code here.
void ReadUse(const YAML::Node& use, Model& model) {
  std::string text;
  for (const auto& field : use) {
    const std::string value =
        field.second.IsSequence()
            ? fmt::format("[{}]", fmt::join(field.second.as<std::vector<std::string>>(), ","))
            : field.second.Scalar();
    text += fmt::format("{}: {}\n", field.first.Scalar(), value);
  }
  if (!google::protobuf::TextFormat::MergeFromString(text, &model)) {
    throw Error(ErrorKind::kSystem, "the manifest has a bad `use` for " + model.name());
  }
}

std::vector<KnownModel> ReadManifest(const char* yaml) {
  std::vector<KnownModel> models;
  for (const YAML::Node& node : YAML::Load(yaml)) {
    KnownModel& known = models.emplace_back();
    known.model.set_name(node["name"].as<std::string>());
    known.role = node["role"].as<std::string>();
    known.licence = node["licence"].as<std::string>();
    known.own_copies = node["own_copies"].as<bool>(false);
    known.files.push_back(ReadWeightFile(node));
    if (node["companion"]) known.files.push_back(ReadWeightFile(node["companion"]));
    if (node["use"]) ReadUse(node["use"], known.model);
  }
  return models;
}

}  // namespace

const std::vector<KnownModel>& Manifest() {
  static const std::vector<KnownModel> models = ReadManifest(
#include "models/manifest.yaml.inc"
  );
  return models;
}

const KnownModel& ModelNamed(const std::string& name) {
  const std::string wanted = AsciiLower(name);
  std::vector<std::string> names;
  for (const KnownModel& known : Manifest()) {
    const std::filesystem::path file = AsciiLower(known.files.front().name);
    if (wanted == known.name() || wanted == file || wanted == file.stem()) return known;
    names.push_back(known.name());
  }
  throw Error(ErrorKind::kUsage, fmt::format("there is no model {}; there are {}", QuoteValue(name),
                                             fmt::join(names, ", ")));
}

}  // namespace cineloom
