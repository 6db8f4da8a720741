#include "wikidata/parts.h"

#include <algorithm>
#include <array>

#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

constexpr std::array kSelf{"self", "himself", "herself", "themselves", "本人", "自己"};
constexpr std::array<std::string_view, 3> kVoiceMarks{"(voice)", "（配音）", "(配音)"};

struct Role {
  std::vector<std::string> names;
  std::string description;
  bool voice_only = false;
};

// As credits write it: "Neo / Thomas Anderson", "Computer (voice)".
Role RoleFromText(std::string_view text) {
  Role role;
  for (const std::string_view mark : kVoiceMarks) {
    if (!AsciiLower(text).ends_with(mark)) continue;
    text.remove_suffix(mark.size());
    role.voice_only = true;
  }
  const bool several = text.find(" / ") != std::string_view::npos;
  for (const std::string_view name : several ? Split(text, '/') : std::vector{text}) {
    AddName(OneLine(name), role.names);
  }
  return role;
}

bool IsSelf(const Role& role) {
  return role.names.empty() || std::ranges::count(kSelf, NameKey(role.names.front())) > 0;
}

std::vector<Role> RolesOf(const Credit& credit, const Item& actor,
                          const std::map<std::string, Item>& items) {
  std::vector<Role> roles;
  for (const std::string& id : credit.role_ids) {
    const auto item = items.find(id);
    if (item == items.end() || item->second.names.empty()) continue;
    roles.push_back({item->second.names, item->second.description});
  }
  // One item beside texts is one role, which the texts name as this work does.
  const bool one_role = roles.size() == 1;
  for (const std::string& text : credit.role_names) {
    Role role = RoleFromText(text);
    if (one_role) {
      for (const std::string& name : role.names) AddName(name, roles.front().names);
      roles.front().voice_only = roles.front().voice_only || role.voice_only;
    } else {
      roles.push_back(std::move(role));
    }
  }
  // With no role, an actor can still be known by sight. A voice alone, often a dubber's, cannot.
  if (roles.empty() && !credit.voice_only) roles.emplace_back();
  for (Role& role : roles) {
    if (IsSelf(role)) role = {actor.names, actor.description, role.voice_only};
    role.voice_only = role.voice_only || credit.voice_only;
  }
  std::erase_if(roles, [](const Role& role) { return role.names.empty(); });
  return roles;
}

Part& PartFor(const Role& role, std::vector<Part>& parts) {
  const auto found = std::ranges::find(parts, NameKey(role.names.front()), [](const Part& part) {
    return NameKey(part.names.front());
  });
  Part& part = found != parts.end() ? *found : parts.emplace_back();
  for (const std::string& name : role.names) AddName(name, part.names);
  if (part.description.empty()) part.description = role.description;
  return part;
}

bool HasRole(const Credit& credit) {
  return !credit.role_ids.empty() || !credit.role_names.empty();
}

}  // namespace

std::set<std::string> CreditedIds(const Item& work) {
  std::set<std::string> ids;
  for (const Credit& credit : work.credits) {
    ids.insert(credit.actor_id);
    ids.insert(credit.role_ids.begin(), credit.role_ids.end());
  }
  return ids;
}

std::vector<Part> PartsOf(const Item& work, const std::map<std::string, Item>& items) {
  std::set<std::string> with_role;
  for (const Credit& credit : work.credits) {
    if (HasRole(credit)) with_role.insert(credit.actor_id);
  }
  const Item nobody;
  std::set<std::string> faces_given;
  std::vector<Part> parts;
  for (const Credit& credit : work.credits) {
    if (!HasRole(credit) && with_role.contains(credit.actor_id)) continue;
    const Item& actor = items.contains(credit.actor_id) ? items.at(credit.actor_id) : nobody;
    for (const Role& role : RolesOf(credit, actor, items)) {
      Part& part = PartFor(role, parts);
      if (!role.voice_only || part.actors.empty()) AddName(actor.Name(), part.actors);
      // One face can anchor only one character: the actor's first.
      if (!role.voice_only && !actor.picture.empty() && faces_given.insert(actor.id).second) {
        part.seen_as.push_back(actor);
      }
    }
  }
  return parts;
}

}  // namespace cineloom
