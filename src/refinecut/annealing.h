#pragma once

#include <span>
#include <vector>

#include "base/checkpoint.h"
#include "refinecut/draft.h"

namespace cineloom::refinecut {

// In playing order.
struct Arrangement {
  std::vector<int> clips;
  std::vector<double> lengths;
  double bpm = 0;
  double beat_offset_seconds = 0;
  bool passes = false;
};

// The best that a bounded search finds with one of `counts` segments, which must not be empty. The
// same input gives the same result.
Arrangement Anneal(const Demands& demands, std::span<const int> counts, const Licence& licence,
                   const Checkpoint& checkpoint);

}  // namespace cineloom::refinecut
