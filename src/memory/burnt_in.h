#pragma once

#include <string>
#include <vector>

#include "schema/memory.pb.h"

namespace cineloom {

// Raise it with any change to the cues that the same sightings give.
inline constexpr int kBurntInVersion = 1;

struct BurntInTrack {
  // ISO 639-1; empty when it cannot be told.
  std::string language;
  // Never empty, and ordered by start. Cue.track is left for the caller.
  std::vector<Cue> cues;
};

// The subtitles among Observed.text: no track, one, or two where they are bilingual. It reads the
// film's clock, length and shape too, and Observed.speech if there is any.
std::vector<BurntInTrack> MergeBurntInText(const Memory& memory);

}  // namespace cineloom
