#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "wikidata/wiki_api.h"

namespace cineloom {

// A statement that somebody is in a work. Any of its parts may be missing.
struct Credit {
  std::string actor_id;
  std::vector<std::string> role_ids;
  std::vector<std::string> role_names;
  bool voice_only = false;
};

// What Cineloom reads of a Wikidata item: a work, a person or a role.
struct Item {
  std::string Name() const { return names.empty() ? "" : names.front(); }

  std::string id;
  // Labels in the order of the languages, then aliases. No two have the same NameKey.
  std::vector<std::string> names;
  std::string description;
  // A file on Commons, without "File:".
  std::string picture;
  // A film, a series or the like.
  bool is_work = false;
  // Of its releases.
  std::set<int> years;
  std::vector<Credit> credits;
};

// Such as "Q42".
bool IsItemId(std::string_view text);

// Adds a name, unless it is empty or there already.
void AddName(const std::string& name, std::vector<std::string>& names);

// The languages in which names are read, from the most wanted: `first`, English and Chinese.
std::vector<std::string> NameLanguages(const std::string& first);

// By the ids asked for. A deleted item is left out.
std::map<std::string, Item> FetchItems(WikiApi& wikidata, const std::set<std::string>& ids,
                                       const std::vector<std::string>& languages);

}  // namespace cineloom
