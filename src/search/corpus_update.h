#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "base/checkpoint.h"
#include "base/team.h"
#include "search/encoders.h"
#include "search/segment.h"

// Making the corpus index of a folder of archives, and keeping it up to date.

namespace cineloom {

class Memory;

struct CorpusRecipe {
  // The index takes the embeddings that the films' own indexes have from these models. Without a
  // model it goes on with the one that it has.
  Encoders encoders;
  // The planner's labels for a film, from its id and a memory of only `film` and `characters`; may
  // be empty. `naming` differs between functions that give other labels.
  std::function<std::vector<search::Label>(const std::string&, const Memory&)> labels;
  std::string naming;
  size_t films_per_segment = 64;
};

struct CorpusUpdate {
  int films = 0;
  // Those that were new or had changed.
  int changed = 0;
  int segments = 0;
  int segments_written = 0;
  // How many centres were trained; 0 if the old ones were kept.
  int centres = 0;
  // Episodes whose characters were named after those of others.
  int renamed = 0;
  std::vector<std::string> unreadable;
};

// Whether UpdateCorpusIndex has nothing to do, which is so for a lone film too. It costs a stat for
// each archive, and opens none.
bool IsCorpusIndexCurrent(const std::filesystem::path& archives, const CorpusRecipe& recipe);

// Reads all of it, and says what is damaged or missing. The next update makes that again.
std::vector<std::string> VerifyCorpusIndex(const std::filesystem::path& archives);

// Names characters across the episodes of each series that has changed, and indexes what has
// changed. Every member of the team calls it, while nothing else writes to the folder, and the
// files are the same for any size of team. Until it ends, the old index stays as it was.
CorpusUpdate UpdateCorpusIndex(const std::filesystem::path& archives, const CorpusRecipe& recipe,
                               const Team& team, const Checkpoint& checkpoint);

}  // namespace cineloom
