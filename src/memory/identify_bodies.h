#pragma once

#include "memory/tracks.h"

namespace cineloom {

// Spreads the names of faces to the bodies that wear them, from those to like bodies of the same
// event, and from there to faces that were too small or too turned to be known.
void IdentifyBodies(const Memory& memory, Tracks& tracks);

}  // namespace cineloom
