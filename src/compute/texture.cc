#include "compute/texture.h"

#include <algorithm>

#include "compute/cell_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/texture.cc"
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cineloom::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int kStride = Texture::kStride;

void SumSquaredSteps(const uint8_t* picture, int* sums) {
  const hn::CappedTag<int16_t, kRegionWidth> words;
  const hn::Rebind<uint8_t, decltype(words)> bytes;
  const hn::Repartition<int32_t, decltype(words)> wide;
  for (int top = 0; top < Texture::kHeight; top += kRegionHeight) {
    for (int left = 0; left < Texture::kWidth; left += kRegionWidth) {
      const int across = left + kRegionWidth < Texture::kWidth ? 1 : -1;
      const int down = top + kRegionHeight < Texture::kHeight ? Texture::kWidth : -Texture::kWidth;
      auto sum = hn::Zero(wide);
      for (int y = top; y < top + kRegionHeight; ++y) {
        for (int x = left; x < left + kRegionWidth; x += static_cast<int>(hn::Lanes(words))) {
          const uint8_t* at = picture + y * Texture::kWidth + x;
          const auto centre = hn::PromoteTo(words, hn::LoadU(bytes, at));
          const auto dx = hn::Sub(centre, hn::PromoteTo(words, hn::LoadU(bytes, at + across)));
          const auto dy = hn::Sub(centre, hn::PromoteTo(words, hn::LoadU(bytes, at + down)));
          sum = hn::Add(sum, hn::WidenMulPairwiseAdd(wide, dx, dx));
          sum = hn::Add(sum, hn::WidenMulPairwiseAdd(wide, dy, dy));
        }
      }
      *sums++ = hn::ReduceSum(wide, sum);
    }
  }
}

// `padded` has the layout of Texture::cells.
void RankCells(const uint8_t* padded, int softness, uint8_t* cells) {
  constexpr int kX = Texture::kRankRadius;
  constexpr int kY = Texture::kRankRadius * kStride;
  constexpr std::array kAround{-kY - kX, -kY, -kY + kX, -kX, kX, kY - kX, kY, kY + kX};
  const hn::CappedTag<int16_t, 16> words;
  const hn::Rebind<uint8_t, decltype(words)> bytes;
  const auto limit = hn::Set(words, static_cast<int16_t>(softness));
  // In sixteenths, so that the ranks have the same range at any softness.
  const auto gain = hn::Set(words, static_cast<int16_t>(16 * Texture::kMaxSoftness / softness));
  for (int y = 0; y < Texture::kHeight; ++y) {
    for (int x = 0; x < Texture::kWidth; x += static_cast<int>(hn::Lanes(words))) {
      const uint8_t* at = padded + Texture::Index(x, y);
      const auto centre = hn::PromoteTo(words, hn::LoadU(bytes, at));
      auto rank = hn::Zero(words);
      for (const int offset : kAround) {
        const auto step = hn::Sub(centre, hn::PromoteTo(words, hn::LoadU(bytes, at + offset)));
        rank = hn::Add(rank, hn::Clamp(step, hn::Neg(limit), limit));
      }
      rank = hn::Add(hn::ShiftRight<4>(hn::Mul(rank, gain)), hn::Set(words, Texture::kPlain));
      hn::StoreU(hn::DemoteTo(bytes, rank), bytes, cells + Texture::Index(x, y));
    }
  }
}

// One vector spans several blocks side by side, and each 64-bit lane holds the cost of one.
int MatchBlocks(const uint8_t* cells, const uint8_t* source) {
  static_assert(Texture::kBlockWidth == sizeof(uint64_t));
  const hn::CappedTag<uint8_t, kStride> bytes;
  const hn::Repartition<uint64_t, decltype(bytes)> wide;
  // Costs fit in 15 bits, and older processors have no minimum of wider lanes.
  const hn::Repartition<int16_t, decltype(bytes)> words;
  int total = 0;
  for (int y = 0; y < Texture::kHeight; y += Texture::kBlockHeight) {
    for (int x = 0; x < Texture::kWidth; x += static_cast<int>(hn::Lanes(bytes))) {
      const uint8_t* block = cells + Texture::Index(x, y);
      auto plain = hn::Zero(wide);
      for (int row = 0; row < Texture::kBlockHeight; ++row) {
        plain = hn::Add(plain, hn::SumsOf8AbsDiff(hn::LoadU(bytes, block + row * kStride),
                                                  hn::Set(bytes, Texture::kPlain)));
      }
      // Lanes past the last block lie in the margin, so they cost nothing.
      auto best = hn::BitCast(words, plain);
      for (int dy = -Texture::kReachY; dy <= Texture::kReachY; ++dy) {
        for (int dx = -Texture::kReachX; dx <= Texture::kReachX; ++dx) {
          const uint8_t* moved = source + Texture::Index(x + dx, y + dy);
          auto cost = hn::Zero(wide);
          HWY_UNROLL(7)
          for (int row = 0; row < Texture::kBlockHeight; ++row) {
            cost = hn::Add(cost, hn::SumsOf8AbsDiff(hn::LoadU(bytes, block + row * kStride),
                                                    hn::LoadU(bytes, moved + row * kStride)));
          }
          best = hn::Min(best, hn::BitCast(words, cost));
        }
      }
      total += static_cast<int>(hn::ReduceSum(wide, hn::BitCast(wide, best)));
    }
  }
  return total;
}

}  // namespace
}  // namespace cineloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cineloom {

HWY_EXPORT(SumSquaredSteps);
HWY_EXPORT(RankCells);
HWY_EXPORT(MatchBlocks);

RegionSums SumOfSquaredSteps(GreyPicture picture) {
  RegionSums sums{};
  HWY_DYNAMIC_DISPATCH(SumSquaredSteps)(picture.data(), sums.data());
  return sums;
}

Texture MakeTexture(GreyPicture picture, int softness) {
  constexpr int kBorder = Texture::kRankRadius;
  decltype(Texture::cells) padded{};
  for (int y = -kBorder; y < Texture::kHeight + kBorder; ++y) {
    const uint8_t* from = &picture[std::clamp(y, 0, Texture::kHeight - 1) * Texture::kWidth];
    uint8_t* to = &padded[Texture::Index(0, y)];
    std::fill_n(to - kBorder, kBorder, from[0]);
    std::copy_n(from, Texture::kWidth, to);
    std::fill_n(to + Texture::kWidth, kBorder, from[Texture::kWidth - 1]);
  }
  Texture texture;
  texture.cells.fill(Texture::kPlain);
  HWY_DYNAMIC_DISPATCH(RankCells)(padded.data(), softness, texture.cells.data());
  texture.energy = SumOfDeviations(texture.cells, Texture::kPlain);
  return texture;
}

int UnmatchedEnergy(const Texture& texture, const Texture& source) {
  return HWY_DYNAMIC_DISPATCH(MatchBlocks)(texture.cells.data(), source.cells.data());
}

}  // namespace cineloom
#endif
