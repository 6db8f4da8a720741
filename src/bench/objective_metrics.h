#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/checkpoint.h"

// The metrics of AVE-Compass that need no judge, and that Cineloom computes itself.

namespace cineloom {

class Model;

// Raise it with any change to what these give.
inline constexpr int kObjectiveMetricsVersion = 1;

struct ObjectiveScore {
  using Detail = std::variant<int64_t, double, std::string>;

  // From 0 to 1. Nothing if the model is missing or a file cannot be used; `warning` then says why.
  std::optional<double> score;
  std::string warning;
  // As the official scorer names them.
  std::vector<std::pair<std::string, Detail>> details;
};

// Compares the sound of two files of any kind.
ObjectiveScore AudioSimilarity(const std::filesystem::path& source,
                               const std::filesystem::path& edited);

// `dinov2` is Toolkit::scenery, as ChooseScoringToolkit (weights/toolkit.h) finds it, or null.
// Throws only what `checkpoint` throws.
ObjectiveScore SubjectConsistency(const std::filesystem::path& video, const Model* dinov2,
                                  const Checkpoint& checkpoint);

}  // namespace cineloom
