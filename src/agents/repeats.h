#pragma once

#include <vector>

#include "agents/passage.h"

namespace cineloom {

// Leaves footage that several passages show to one of them, unless the repeat was asked for. The
// stage that has the least keeps it, and no stage loses all that it has. Returns whether anything
// changed.
bool DropRepeats(std::vector<Passage>& passages);

}  // namespace cineloom
