#include "compute/texture.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "every_target.h"

namespace cineloom {
namespace {

constexpr int kWidth = Texture::kWidth;
constexpr int kHeight = Texture::kHeight;
using Picture = std::array<uint8_t, size_t{kWidth} * kHeight>;

Picture RandomPicture(unsigned seed, unsigned levels = 256) {
  std::mt19937 random(seed);
  Picture picture{};
  for (uint8_t& cell : picture) cell = static_cast<uint8_t>(random() % levels);
  return picture;
}

int At(const Picture& picture, int x, int y) {
  return picture[std::clamp(y, 0, kHeight - 1) * kWidth + std::clamp(x, 0, kWidth - 1)];
}

Texture PlainTexture(const Picture& picture, int softness) {
  Texture texture;
  texture.cells.fill(Texture::kPlain);
  for (int cell = 0; cell < kWidth * kHeight; ++cell) {
    const int x = cell % kWidth;
    const int y = cell / kWidth;
    int rank = 0;
    for (const int dy : {-Texture::kRankRadius, 0, Texture::kRankRadius}) {
      for (const int dx : {-Texture::kRankRadius, 0, Texture::kRankRadius}) {
        rank += std::clamp(At(picture, x, y) - At(picture, x + dx, y + dy), -softness, softness);
      }
    }
    rank = rank * (16 * Texture::kMaxSoftness / softness) >> 4;
    texture.cells[Texture::Index(x, y)] = static_cast<uint8_t>(Texture::kPlain + rank);
    texture.energy += std::abs(rank);
  }
  return texture;
}

int BlockCost(const Texture& a, const Texture& b, int left, int top, int dx, int dy) {
  int cost = 0;
  for (int y = top; y < top + Texture::kBlockHeight; ++y) {
    for (int x = left; x < left + Texture::kBlockWidth; ++x) {
      cost += std::abs(a.cells[Texture::Index(x, y)] - b.cells[Texture::Index(x + dx, y + dy)]);
    }
  }
  return cost;
}

int PlainUnmatchedEnergy(const Texture& texture, const Texture& source) {
  const Texture plain = PlainTexture({}, 1);
  int total = 0;
  for (int top = 0; top < kHeight; top += Texture::kBlockHeight) {
    for (int left = 0; left < kWidth; left += Texture::kBlockWidth) {
      int best = BlockCost(texture, plain, left, top, 0, 0);
      for (int dy = -Texture::kReachY; dy <= Texture::kReachY; ++dy) {
        for (int dx = -Texture::kReachX; dx <= Texture::kReachX; ++dx) {
          best = std::min(best, BlockCost(texture, source, left, top, dx, dy));
        }
      }
      total += best;
    }
  }
  return total;
}

TEST(TextureTest, SquaredStepsMatchPlainLoops) {
  const Picture picture = RandomPicture(1);
  RegionSums expected{};
  for (int y = 0; y < kHeight; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      const int column = x / kRegionWidth;
      const int row = y / kRegionHeight;
      const int across = At(picture, x, y) - At(picture, column == 2 ? x - 1 : x + 1, y);
      const int down = At(picture, x, y) - At(picture, x, row == 1 ? y - 1 : y + 1);
      expected[3 * row + column] += across * across + down * down;
    }
  }
  OnEveryTarget([&] { EXPECT_EQ(SumOfSquaredSteps(picture), expected); });
}

TEST(TextureTest, RanksMatchPlainLoops) {
  for (int softness = 1; softness <= Texture::kMaxSoftness; ++softness) {
    const Picture picture = RandomPicture(softness, softness % 2 == 0 ? 20 : 256);
    const Texture expected = PlainTexture(picture, softness);
    OnEveryTarget([&] {
      const Texture texture = MakeTexture(picture, softness);
      EXPECT_EQ(texture.cells, expected.cells) << "softness " << softness;
      EXPECT_EQ(texture.energy, expected.energy);
    });
  }
}

TEST(TextureTest, SearchMatchesPlainLoops) {
  const Picture picture = RandomPicture(1);
  const Texture texture = PlainTexture(picture, 8);
  // Rotating the cells moves the picture: not at all, to both far corners of the search, and
  // beyond.
  constexpr int kCorner = Texture::kReachY * kWidth + Texture::kReachX;
  for (const int shift : {0, kCorner, kWidth * kHeight - kCorner, kCorner + 1}) {
    Picture moved = picture;
    std::ranges::rotate(moved, moved.begin() + shift);
    const Texture source = PlainTexture(moved, 8);
    const int expected = PlainUnmatchedEnergy(texture, source);
    OnEveryTarget([&] { EXPECT_EQ(UnmatchedEnergy(texture, source), expected) << shift; });
  }
}

}  // namespace
}  // namespace cineloom
