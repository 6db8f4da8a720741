#pragma once

#include <map>
#include <string>
#include <vector>

// What configs/profiles.yaml says.

namespace cineloom {

struct ModelRole {
  bool Plans() const { return !planning.empty(); }

  // A field of Toolkit.
  std::string name;
  std::vector<std::string> needs;
  // What users lose when it is missing.
  std::string without;
  bool optional = false;
  bool ocr = false;
  // Only search is the worse without it.
  bool search = false;
  // Whether an analysis runs it.
  bool analyses = true;
  // What planning loses without it; empty if planning does not use it.
  std::string planning;
  // Its models are copies of one network.
  bool alike = false;
};

struct Profile {
  std::string name;
  // For each of its roles, names in order of preference.
  std::map<std::string, std::vector<std::string>> models;
  // Roles that it neither fetches nor misses.
  std::vector<std::string> if_present;
  int face_searches_per_second = 0;
  int face_search_side = 0;
};

const std::vector<ModelRole>& ModelRoles();

// `name` must be a role's.
const ModelRole& RoleNamed(const std::string& name);

// From the cheapest to the best.
const std::vector<Profile>& Profiles();

// An empty name gives the default. Throws Error(kUsage) if there is none of that name.
const Profile& ProfileNamed(const std::string& name);

}  // namespace cineloom
