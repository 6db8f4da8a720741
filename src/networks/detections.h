#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <vector>

#include "networks/pixels.h"

// What the detectors of faces and of objects share.

namespace cineloom {

// Each has a grid of cells at each of these strides, row by row.
inline constexpr std::array kStrides{8, 16, 32};

// Keeps, surest first, each detection that is the same as no surer one.
template <typename Detection, typename Same>
std::vector<Detection> DropRepeats(std::vector<Detection> found, const Same& same) {
  std::ranges::stable_sort(found, std::greater(), &Detection::score);
  std::vector<Detection> kept;
  for (const Detection& one : found) {
    if (std::ranges::none_of(kept, [&](const Detection& other) { return same(one, other); }))
      kept.push_back(one);
  }
  return kept;
}

}  // namespace cineloom
