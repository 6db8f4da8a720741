#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "bench/cinebench_marks.h"

namespace cineloom::cinebench {

struct ReportSettings {
  uint64_t seed = 0;
  // The model that gave CQ; empty if none was asked.
  std::string judge;
};

// Writes scores.json, summary.csv and tasks.csv into `folder`, and gives the summary for people.
std::string WriteScores(const Marks& marks, const ReportSettings& settings,
                        const std::filesystem::path& folder);

}  // namespace cineloom::cinebench
