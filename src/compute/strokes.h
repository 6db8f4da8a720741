#pragma once

#include <cstdint>
#include <span>

#include "compute/plane.h"

namespace cineloom {

inline constexpr uint8_t kOldestStroke = 254;

// A pixel is part of a stroke if it is bright, and has something much darker within six pixels on
// two opposite sides. `ages` has a value for each pixel: those of strokes grow by 1 unless they
// have reached kOldestStroke, and the others become 0. The outer six pixels are left alone.
void AgeStrokes(const Plane& luma, std::span<uint8_t> ages);

}  // namespace cineloom
