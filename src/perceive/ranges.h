#pragma once

#include <vector>

#include "schema/unit.pb.h"

namespace cineloom {

// Splits a probed film, without gaps, at places where decoding can start. The ranges depend on the
// film alone, so any number of ranks sees the same ones.
std::vector<Range> SplitIntoRanges(const Memory& probed);

}  // namespace cineloom
