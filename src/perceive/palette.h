#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "perceive/signature.h"

namespace cineloom {

// Four levels of brightness, by five of blue, by five of red.
inline constexpr int kPaletteHues = 25;
inline constexpr int kPaletteBins = 4 * kPaletteHues;

// How many of a signature's chroma cells fall in each bin.
using PaletteCounts = std::array<uint8_t, kPaletteBins>;

PaletteCounts CountColours(const Signature& signature);

// The share that two palettes have in common: 1 for the same colours, 0 for none.
float PaletteOverlap(std::span<const float> a, std::span<const float> b);

}  // namespace cineloom
