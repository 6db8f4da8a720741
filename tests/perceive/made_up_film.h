#pragma once

#include <cstdint>
#include <vector>

#include "perceive/signature.h"

namespace cineloom {

using Frames = std::vector<Signature>;

// A view of an endless random landscape, from `x` cells along. Other `scene`s are unrelated.
Signature MadeUpView(uint32_t scene, double x = 0);

// `count` views that pan by `speed` cells a frame.
Frames Pan(uint32_t scene, int count, double speed = 0.1);

Signature Plain(uint8_t luma, uint8_t blue = 128, uint8_t red = 128);

// `share` is that of `b`.
Signature Mix(const Signature& a, const Signature& b, double share);

// Joins the parts with cuts.
Frames Join(const std::vector<Frames>& parts);

// Joins `a` and `b`, mixing the last `overlap` frames of one with the first of the other.
Frames CrossFade(Frames a, const Frames& b, int overlap);

// Shows every frame `times` times.
Frames Repeat(const Frames& frames, int times);

// Adds up to `amplitude` levels of noise to every luma cell.
Frames AddGrain(Frames frames, int amplitude);

}  // namespace cineloom
