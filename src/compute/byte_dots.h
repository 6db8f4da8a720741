#pragma once

#include <cstdint>
#include <span>

namespace cineloom {

// Fills `dots` with the exact dot products of `query` and the first rows of `table`. The sum of the
// query's magnitudes must be below 2^24.
void ByteDots(std::span<const int16_t> query, std::span<const int8_t> table,
              std::span<int32_t> dots);

}  // namespace cineloom
