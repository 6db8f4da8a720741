#include "perceive/palette.h"

#include <algorithm>

#include "compute/shrink.h"

namespace cineloom {
namespace {

// Films are mostly dark and dull, so the bins are narrow there. Grey lies in the middle of one.
constexpr std::array<uint8_t, 3> kLumaEdges{48, 90, 150};
constexpr std::array<uint8_t, 4> kChromaEdges{112, 124, 133, 145};

int BinOf(std::span<const uint8_t> edges, uint8_t value) {
  return static_cast<int>(std::ranges::upper_bound(edges, value) - edges.begin());
}

}  // namespace

PaletteCounts CountColours(const Signature& signature) {
  decltype(signature.blue) luma{};
  Shrink({signature.luma.data(), Signature::kWidth, Signature::kWidth, Signature::kHeight},
         Signature::kChromaWidth, luma);
  PaletteCounts counts{};
  for (size_t i = 0; i < luma.size(); ++i) {
    ++counts[BinOf(kLumaEdges, luma[i]) * kPaletteHues +
             BinOf(kChromaEdges, signature.blue[i]) * 5 + BinOf(kChromaEdges, signature.red[i])];
  }
  return counts;
}

float PaletteOverlap(std::span<const float> a, std::span<const float> b) {
  float overlap = 0;
  for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) overlap += std::min(a[i], b[i]);
  return overlap;
}

}  // namespace cineloom
