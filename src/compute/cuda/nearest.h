#pragma once

#include <span>

#include "compute/arithmetic/neighbour.h"
#include "compute/cuda/device.h"

namespace cineloom::gpu {

inline constexpr int kMostMatches = 1024;

// The CPU's Nearest, with the same bits, for a `count` of up to kMostMatches. All three spans are
// on the GPU. Its scratch memory is bounded, whatever the sizes.
void Nearest(std::span<const float> queries, std::span<const float> table, int dimensions,
             int count, std::span<Neighbour> matches, Stream stream);

}  // namespace cineloom::gpu
