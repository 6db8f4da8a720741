#pragma once

#include <vector>

#include "memory/excerpts.h"
#include "schema/memory.pb.h"

namespace cineloom {

// The author of extractive text in a place that had `before`. It keeps the mark of a model's
// failure.
inline Narration::Author StandIn(Narration::Author before) {
  return before == Narration::NOBODY ? Narration::EXTRACTIVE : before;
}

// Writes the acts, the synopsis and each character's profile, unless a model has. `excerpts` are
// those of each event.
void TellStoryExtractively(const std::vector<std::vector<Excerpt>>& excerpts, Memory& memory);

}  // namespace cineloom
