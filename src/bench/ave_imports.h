#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "bench/ave_samples.h"

namespace cineloom::judging::ave {

// Objective metrics that were computed elsewhere.
struct Imports {
  // For each sample, by metric.
  std::vector<std::map<std::string, double>> values;
  // What was passed over or clamped.
  std::vector<std::string> notes;
};

// Reads JSON, JSON Lines or a table. An empty `path` gives no values. Throws Error(kUsage).
Imports ReadImports(const std::filesystem::path& path, const std::vector<Sample>& samples);

}  // namespace cineloom::judging::ave
