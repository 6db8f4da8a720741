#include "weights/wishes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/error.h"

namespace cineloom {
namespace {

std::map<std::string, const KnownModel*> NamedByRole(const std::vector<std::string>& names) {
  std::map<std::string, const KnownModel*> named;
  for (const std::string& name : names) {
    const KnownModel& known = ModelNamed(name);
    const KnownModel* first = named.emplace(known.role, &known).first->second;
    if (first != &known) {
      throw Error(ErrorKind::kUsage, fmt::format("{} and {} are both for {}; name one of them",
                                                 first->name(), known.name(), known.role));
    }
  }
  return named;
}

// A role from outside the profile is filled as in the cheapest profile that has it.
std::vector<const KnownModel*> Preferences(const Profile& profile, const std::string& role) {
  const Profile* source = &profile;
  for (const Profile& other : Profiles()) {
    if (!source->models.contains(role)) source = &other;
  }
  std::vector<const KnownModel*> models;
  for (const std::string& name : source->models.at(role)) models.push_back(&ModelNamed(name));
  return models;
}

}  // namespace

std::vector<Wish> WishesOf(const ToolkitRequest& request) {
  const Profile& profile = ProfileNamed(request.profile);
  const std::map<std::string, const KnownModel*> named = NamedByRole(request.models);
  std::set<std::string> asked;
  for (const ModelRole& role : ModelRoles()) {
    if (!named.contains(role.name) && !(role.ocr && request.ocr)) continue;
    asked.insert(role.name);
    asked.insert(role.needs.begin(), role.needs.end());
  }
  std::vector<Wish> wishes;
  for (const ModelRole& role : ModelRoles()) {
    if (!asked.contains(role.name) && !profile.models.contains(role.name)) continue;
    const bool by_name = asked.contains(role.name);
    const bool if_present = !by_name && std::ranges::count(profile.if_present, role.name) > 0;
    const bool dispensable = role.optional || role.search || role.Plans() || if_present;
    wishes.push_back({&role,
                      named.contains(role.name) ? std::vector{named.at(role.name)}
                                                : Preferences(profile, role.name),
                      by_name || (!request.profile.empty() && !dispensable), if_present});
  }
  return wishes;
}

}  // namespace cineloom
