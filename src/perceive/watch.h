#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "base/checkpoint.h"

namespace cineloom {

class Memory;
class PictureSense;
class Range;

// Raising it has every film watched again. Do so if what was observed before no longer serves, or
// if films are split into other ranges.
inline constexpr int kWatchVersion = 1;

// The longest side of a key frame, in pixels.
inline constexpr int kKeyFrameSide = 480;

// Decodes a range of a probed film once, and publishes what it saw as a record file of
// Observations. The file depends on the range and the senses alone.
void WatchRange(const Memory& probed, const Range& range,
                const std::vector<std::unique_ptr<PictureSense>>& senses,
                const std::filesystem::path& file, const Checkpoint& checkpoint);

}  // namespace cineloom
