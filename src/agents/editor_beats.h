#pragma once

#include <span>

#include "agents/editor.h"

namespace cineloom {

// Trims or lengthens clips within their shots so that each cut falls on a beat of the timeline's
// music, which must have one. It spares words where it can, and never reaches into `excluded`, into
// another clip, or past an end that the user gave. A clip with no way to reach a beat stays.
void MoveCutsToBeats(Cutter& cutter, std::span<const Passage> excluded, Cut& cut);

}  // namespace cineloom
