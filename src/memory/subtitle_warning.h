#pragma once

#include <string>

namespace cineloom {

class Memory;

// What to tell the user if the track's cues plainly do not fit the speech that was heard; else
// empty. The cues must be in order.
std::string SubtitleFitWarning(const Memory& memory, int track);

}  // namespace cineloom
