#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "base/checkpoint.h"
#include "perceive/signature.h"

namespace cineloom {

class Memory;
class PictureSense;
class Range;
struct YuvPlanes;

// Raise it with any change to what is observed, or to how films are split into ranges.
inline constexpr int kWatchVersion = 1;

// The longest side of a key frame, in pixels.
inline constexpr int kKeyFrameSide = 480;

// Pictures that are not 8-bit YUV are sampled down to this before they are signed.
inline constexpr int kSampledSide = 384;

Signature Sign(const YuvPlanes& planes);

// Decodes a range of a probed film once, and publishes what it saw as a record file of
// Observations. The file depends on the range and the senses alone.
void WatchRange(const Memory& probed, const Range& range,
                const std::vector<std::unique_ptr<PictureSense>>& senses,
                const std::filesystem::path& file, const Checkpoint& checkpoint);

}  // namespace cineloom
