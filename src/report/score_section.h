#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "report/html.h"

namespace cineloom {

struct ScoreViews {
  // Empty if the folder has no scores.
  Html tables;
  // A few words for each edit, by id.
  std::map<std::string, std::string> of_edits;
};

// Reads a folder that `score cinebench` or a job wrote: one run's scores, or its variants' table.
ScoreViews ShowScores(const std::filesystem::path& folder);

}  // namespace cineloom
