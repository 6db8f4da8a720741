#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "perceive/picture_sense.h"
#include "perceive/shot_detector.h"

namespace cineloom {

class Model;
class Range;

// Raise it with any change to the scores, so that archives are made again.
inline constexpr int kCutsVersion = 1;

// Fills Observed.cuts by TransNetV2. The network needs 25 pictures on each side of one that it
// scores, so a range leaves its first 25 to the range before it, unless it starts the film.
std::unique_ptr<PictureSense> MakeCutSense(const Range& range, const Model& model);

// The cuts and gradual transitions in a film's Observed.cuts, whose rows may repeat. They ascend
// strictly, lie within [1, frames), and their spans do not overlap. The network does not tell fades
// from dissolves, so both are dissolves.
std::vector<ShotBoundary> BoundariesOf(const Observed& observed,
                                       std::span<const int64_t> frame_ticks);

}  // namespace cineloom
