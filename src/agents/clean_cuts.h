#pragma once

#include <span>
#include <vector>

#include "agents/cutter.h"
#include "agents/demands.h"

namespace cineloom {

struct CutRules {
  // Those that hold go on holding.
  std::span<const LengthDemand> lengths;
  std::span<const Passage> excluded;
  double shortest_clip_seconds = 0;
};

// Moves the ends of passages out of speech and away from flashes, and makes up for the time in
// pauses elsewhere. An end stays if the user gave it, or if it has nowhere to go. `passages` are in
// playing order and on frame boundaries.
void CleanCuts(Cutter& cutter, const CutRules& rules, std::vector<Passage>& passages);

}  // namespace cineloom
