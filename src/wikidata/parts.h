#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "wikidata/items.h"

namespace cineloom {

// A character, with whoever plays it.
struct Part {
  // Its name, then its aliases. No two parts have the same name.
  std::vector<std::string> names;
  std::string description;
  std::vector<std::string> actors;
  // The actors whose faces are the character's, and who have a picture.
  std::vector<Item> seen_as;
};

// The people and roles that the work's credits point to.
std::set<std::string> CreditedIds(const Item& work);

// In the order of the credits. `items` holds those of CreditedIds that exist.
std::vector<Part> PartsOf(const Item& work, const std::map<std::string, Item>& items);

}  // namespace cineloom
