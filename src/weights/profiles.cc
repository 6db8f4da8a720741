#include "weights/profiles.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "base/error.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

using Names = std::vector<std::string>;

struct Config {
  std::string default_profile;
  std::vector<ModelRole> roles;
  std::vector<Profile> profiles;
};

Profile ReadProfile(const YAML::Node& node, const std::vector<Profile>& earlier) {
  const auto base = std::ranges::find(earlier, node["extends"].as<std::string>(""), &Profile::name);
  Profile profile = base != earlier.end() ? *base : Profile();
  profile.face_searches_per_second =
      node["face_searches_per_second"].as<int>(profile.face_searches_per_second);
  profile.face_search_side = node["face_search_side"].as<int>(profile.face_search_side);
  profile.if_present = node["if_present"].as<Names>(profile.if_present);
  for (const auto& role : node["models"]) {
    profile.models[role.first.Scalar()] = role.second.as<Names>();
  }
  return profile;
}

Config ReadConfig(const char* yaml) {
  const YAML::Node root = YAML::Load(yaml);
  Config config;
  config.default_profile = root["default"].as<std::string>();
  for (const auto& role : root["roles"]) {
    const YAML::Node& node = role.second;
    config.roles.push_back({role.first.Scalar(), node["needs"].as<Names>(Names()),
                            node["without"].as<std::string>(""), node["optional"].as<bool>(false),
                            node["ocr"].as<bool>(false), node["search"].as<bool>(false),
                            node["analyses"].as<bool>(true), node["planning"].as<std::string>(""),
                            node["alike"].as<bool>(false)});
  }
  for (const auto& profile : root["profiles"]) {
    config.profiles.push_back(ReadProfile(profile.second, config.profiles));
    config.profiles.back().name = profile.first.Scalar();
  }
  return config;
}

const Config& BuiltIn() {
  static const Config config = ReadConfig(
#include "configs/profiles.yaml.inc"
  );
  return config;
}

}  // namespace

const std::vector<ModelRole>& ModelRoles() { return BuiltIn().roles; }

const ModelRole& RoleNamed(const std::string& name) {
  return *std::ranges::find(ModelRoles(), name, &ModelRole::name);
}

const std::vector<Profile>& Profiles() { return BuiltIn().profiles; }

const Profile& ProfileNamed(const std::string& name) {
  Names names;
  for (const Profile& profile : Profiles()) {
    if (profile.name == (name.empty() ? BuiltIn().default_profile : name)) return profile;
    names.push_back(profile.name);
  }
  throw Error(ErrorKind::kUsage, fmt::format("the profile must be {} or {}, not {}",
                                             fmt::join(names.begin(), names.end() - 1, ", "),
                                             names.back(), QuoteValue(name)));
}

}  // namespace cineloom
