#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "wikidata/items.h"

namespace cineloom {

struct SavedPortrait {
  // In the folder. It holds a hash of the bytes, so no other picture is ever replaced.
  std::string file;
  // Its page on Commons, and the credit that its licence asks for.
  std::string source;
  std::string author;
  std::string licence;
  std::string licence_url;
};

struct Portraits {
  std::map<std::string, SavedPortrait> by_actor_id;
  // One sentence for each portrait that could not be had, or one for all the rest.
  std::vector<std::string> failures;
};

// Saves each actor's picture from Wikimedia Commons in `folder`.
Portraits SavePortraits(WikiApi& commons, const std::vector<Item>& actors,
                        const std::filesystem::path& folder);

}  // namespace cineloom
