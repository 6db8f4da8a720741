#pragma once

#include <optional>

namespace cineloom {

class Memory;

// Adds the tracks and cues that the memory's observations give: burnt-in subtitles, and the
// transcript. Returns the transcript's track if it is the better source of lines of the two.
std::optional<int> AddSensedText(Memory& memory);

}  // namespace cineloom
