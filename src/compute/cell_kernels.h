#pragma once

#include <cstdint>
#include <span>

// Integer kernels over 8-bit cells. Every instruction set gives the same results.

namespace cineloom {

// The sum of |a - b|. The spans are equally long.
int SumOfDifferences(std::span<const uint8_t> a, std::span<const uint8_t> b);

// The sum of |a - level|.
int SumOfDeviations(std::span<const uint8_t> a, uint8_t level);

// The sum of (a - b) * (c - d). The spans are equally long, and hold at most 32768 cells.
int DotOfDifferences(std::span<const uint8_t> a, std::span<const uint8_t> b,
                     std::span<const uint8_t> c, std::span<const uint8_t> d);

}  // namespace cineloom
