#pragma once

#include <cstdint>
#include <span>

#include "compute/plane.h"

namespace cineloom {

// A cell reads at most this many evenly spaced rows: more would cost time and change little.
inline constexpr int kMaxRowsPerCell = 12;

// Fills `cells`, `columns` to a row, with the rounded mean of the pixels under each. It uses the
// best vector instructions of the processor, and gives the same result with any.
void Shrink(const Plane& plane, int columns, std::span<uint8_t> cells);

}  // namespace cineloom
