#pragma once

#include <cstdint>
#include <span>

#include "compute/plane.h"

namespace cineloom {

// Fills `cells`, `columns` to a row, with the rounded mean of the pixels under each. It uses the
// best vector instructions of the processor, and gives the same result with any.
void Shrink(const Plane& plane, int columns, std::span<uint8_t> cells);

}  // namespace cineloom
