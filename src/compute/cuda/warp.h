#pragma once

#include <span>

#include "compute/arithmetic/frame.h"
#include "compute/cuda/device.h"
#include "compute/warp.h"

namespace cineloom::gpu {

// The frame's pixels are on the GPU. The crops of one call may come from frames of any size.
struct Crop {
  Frame frame;
  Affine to_picture;
};

// WarpToTensor of each crop, with the same bits, one after another in `tensors` on the GPU: NCHW.
void WarpToTensors(std::span<const Crop> crops, const TensorLayout& layout,
                   std::span<float> tensors, Stream stream);

// Likewise, WarpToGrey.
void WarpToGreys(std::span<const Crop> crops, int width, int height, float outside,
                 std::span<float> greys, Stream stream);

}  // namespace cineloom::gpu
