#include "agents/moment_weights.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <numeric>

#include "base/hash.h"

namespace cineloom {
namespace {

Weighting ReadWeighting(const YAML::Node& node) {
  Weighting weighting;
  for (const auto& pair : node)
    weighting.weights.emplace_back(pair.first.Scalar(), pair.second.as<float>());
  return weighting;
}

MomentWeights::Set ReadWeightSet(const YAML::Node& node) {
  return {ReadWeighting(node["stretch"]), ReadWeighting(node["deed"]),
          ReadWeighting(node["terse"]),   ReadWeighting(node["unrelated"]),
          ReadWeighting(node["absent"]),  ReadWeighting(node["other_actor"])};
}

}  // namespace

std::vector<float> Weighting::For(const Features& features) const {
  std::vector<float> ordered;
  for (const std::string_view name : features.names()) {
    const auto found = std::ranges::find(weights, name, &std::pair<std::string, float>::first);
    ordered.push_back(found == weights.end() ? 0 : found->second);
  }
  return ordered;
}

float Weighting::Sum(const Features& features) const {
  return std::inner_product(features.values().begin(), features.values().end(),
                            For(features).begin(), 0.0F);
}

const MomentWeights& MomentWeights::BuiltIn() {
  static const MomentWeights weights(
#include "configs/reasoner.yaml.inc"
  );
  return weights;
}

MomentWeights::MomentWeights(const std::string& yaml) : hash(HashBytes(yaml)) {
  const YAML::Node root = YAML::Load(yaml);
  meaning = ReadWeightSet(root["meaning"]);
  keywords = ReadWeightSet(root["keywords"]);
  things = root["things"].as<std::vector<std::string>>();
  notions = root["notions"].as<std::vector<std::string>>();
}

}  // namespace cineloom
