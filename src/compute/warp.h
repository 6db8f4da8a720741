#pragma once

#include <array>
#include <span>

#include "compute/plane.h"

// Turns any part of a picture into a network's input: resizing, aligning and converting in one
// pass.

namespace cineloom {

// Takes the point (x, y) of the output to (xx * x + xy * y + dx, yx * x + yy * y + dy) of the
// picture. In both, pixel i covers i up to i + 1.
struct Affine {
  float xx = 1;
  float xy = 0;
  float dx = 0;
  float yx = 0;
  float yy = 1;
  float dy = 0;
};

// An input is three planes, each (value - mean) / deviation of a value from 0 to 255.
struct TensorLayout {
  int width = 0;
  int height = 0;
  bool bgr = false;
  std::array<float, 3> mean{0, 0, 0};
  std::array<float, 3> deviation{1, 1, 1};
  // The value of what lies outside the picture.
  float outside = 0;
};

// Fills `tensor`, which is the host's wherever the picture is, with 3 * width * height values. It
// samples bilinearly, and where the picture shrinks more than twice, averages several samples.
void WarpToTensor(const YuvPlanes& picture, const Affine& to_picture, const TensorLayout& layout,
                  std::span<float> tensor);

// The same for brightness alone, from 0 to 255, into rows of `width`.
void WarpToGrey(const YuvPlanes& picture, const Affine& to_picture, int width, float outside,
                std::span<float> grey);

}  // namespace cineloom
