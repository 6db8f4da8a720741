#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace cineloom {

// The pattern of a small grey picture with its lighting taken out: each cell says how it ranks
// among the cells around it. Every instruction set gives the same results.
struct Texture {
  static constexpr int kWidth = 48;
  static constexpr int kHeight = 28;
  // Blocks are matched one by one, each up to this far from its place.
  static constexpr int kBlockWidth = 8;
  static constexpr int kBlockHeight = 7;
  static constexpr int kReachX = 8;
  static constexpr int kReachY = 5;
  // A cell is ranked against the eight that lie this far off in x, y or both.
  static constexpr int kRankRadius = 2;
  static constexpr int kMaxSoftness = 15;
  // The value of a cell in a plain area, and of the margin.
  static constexpr uint8_t kPlain = 128;

  // The margin lets a search leave the picture; a spare row lets the widest vector overshoot.
  static constexpr int kStride = kWidth + 2 * kReachX;
  static constexpr size_t Index(int x, int y) {
    return static_cast<size_t>(y + kReachY) * kStride + static_cast<size_t>(x + kReachX);
  }

  std::array<uint8_t, size_t{kStride} * (kHeight + 2 * kReachY + 1)> cells{};
  // The sum of |cell - kPlain|.
  int energy = 0;
};

using GreyPicture = std::span<const uint8_t, size_t{Texture::kWidth} * Texture::kHeight>;

// The picture's regions are three across and two down.
inline constexpr int kRegionWidth = Texture::kWidth / 3;
inline constexpr int kRegionHeight = Texture::kHeight / 2;
using RegionSums = std::array<int, 6>;

// For each region, row by row, the sum of the squared steps from each cell to the next across and
// down. In the last column or row of regions the steps go the other way, to stay in the picture.
RegionSums SumOfSquaredSteps(GreyPicture picture);

// Differences between cells count in proportion up to `softness` (1 to kMaxSoftness), so that noise
// in a plain area does not pass for a pattern. The border of the picture is repeated outwards.
Texture MakeTexture(GreyPicture picture, int softness);

// The part of `texture.energy` that `source` cannot account for: the sum over blocks of the least
// sum of absolute differences at any offset in reach, or from a plain block if that is less.
int UnmatchedEnergy(const Texture& texture, const Texture& source);

}  // namespace cineloom
