#pragma once

#include <array>
#include <cstddef>

#include "compute/arithmetic/host_device.h"

namespace cineloom {

// Product i of a dot product is added to running sum i % kDotLanes, whatever the hardware's width.
inline constexpr int kDotLanes = 16;
using LaneSums = std::array<float, kDotLanes>;

// Adds the upper half of the sums to the lower, until one is left.
CINELOOM_HOST_DEVICE inline float FoldLanes(LaneSums sums) {
  for (int half = kDotLanes / 2; half > 0; half /= 2) {
    for (int lane = 0; lane < half; ++lane) sums[lane] += sums[lane + half];
  }
  return sums[0];
}

CINELOOM_HOST_DEVICE inline float PlainDot(const float* a, const float* b, size_t size) {
  LaneSums sums{};
  for (size_t i = 0; i < size; ++i) sums[i % kDotLanes] += a[i] * b[i];
  return FoldLanes(sums);
}

}  // namespace cineloom
