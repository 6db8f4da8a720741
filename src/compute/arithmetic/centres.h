#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/error.h"
#include "compute/arithmetic/host_device.h"

// K-means sums its weighted points as integers. Such sums are exact, so they depend neither on the
// order of the points nor on how threads and ranks share them.

namespace cineloom {

inline constexpr int kMaxKMeansRounds = 50;

// The size of a weighted coordinate; infinite for NaN, so that taking the largest cannot hide one.
CINELOOM_HOST_DEVICE inline float TermSize(float weight, float coordinate) {
  const float size = std::fabs(weight * coordinate);
  return std::isnan(size) ? INFINITY : size;
}

// The power of two that brings the largest TermSize just under 2^30, leaving room for 2^33 points.
inline float TermScale(float largest) {
  if (!std::isfinite(largest)) {
    throw Error(ErrorKind::kBadInput, "cannot cluster points or weights that are infinite or NaN");
  }
  int exponent = 0;
  std::frexp(largest, &exponent);
  return std::ldexp(1.0F, std::min(30 - exponent, 127));
}

CINELOOM_HOST_DEVICE inline int32_t TermOf(float weight, float coordinate, float scale) {
  return static_cast<int32_t>(weight * coordinate * scale);
}

// Points `centre` along the sum of its members' terms. Without a direction, it stays.
CINELOOM_HOST_DEVICE inline void MoveCentre(const int64_t* sums, int dimensions, float* centre) {
  double squares = 0;
  for (int i = 0; i < dimensions; ++i)
    squares += static_cast<double>(sums[i]) * static_cast<double>(sums[i]);
  if (squares == 0) return;
  const double scale = 1 / std::sqrt(squares);
  for (int i = 0; i < dimensions; ++i)
    centre[i] = static_cast<float>(static_cast<double>(sums[i]) * scale);
}

}  // namespace cineloom
