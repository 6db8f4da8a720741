#pragma once

#include <array>
#include <cstdint>

namespace cineloom {

// A frame shrunk to a few cells, whatever its shape: each holds the mean of the pixels under it, as
// 8-bit limited-range YUV, row by row. Everything about shots is decided from these.
struct Signature {
  static constexpr int kWidth = 48;
  static constexpr int kHeight = 28;
  static constexpr int kChromaWidth = 16;
  static constexpr int kChromaHeight = 8;

  std::array<uint8_t, size_t{kWidth} * kHeight> luma{};
  std::array<uint8_t, size_t{kChromaWidth} * kChromaHeight> blue{};
  std::array<uint8_t, size_t{kChromaWidth} * kChromaHeight> red{};
};

}  // namespace cineloom
