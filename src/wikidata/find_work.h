#pragma once

#include <optional>
#include <string>

#include "wikidata/items.h"

namespace cineloom {

struct WorkQuery {
  // Or an item's id.
  std::string title;
  std::optional<int> year;
  // Of the title, and of the names that are wanted.
  std::string language;
};

// Chinese, Japanese or Korean by its script; otherwise English.
std::string LanguageOfTitle(const std::string& title);

// The one work of exactly that title and year. Throws Error(kUsage), listing the choices, if there
// are several or only near misses, and Error(kBadInput) if there is nothing like it.
Item FindWork(WikiApi& wikidata, const WorkQuery& query);

// Such as "Q42  Title (2012): film by Somebody".
std::string DescribeWork(const Item& work);

}  // namespace cineloom
