#pragma once

#include <cstdint>
#include <span>

#include "compute/arithmetic/cells.h"
#include "compute/arithmetic/frame.h"
#include "compute/cuda/device.h"

namespace cineloom::gpu {

// The most bytes in a row of a plane: their sums must fit a block's shared memory.
inline constexpr int kWidestSigned = 16384;

// Writes, for each frame in turn, the luma, blue and red cells that Shrink gives, in limited range.
// With a Signature's grids, those are its bytes. Pixels and `signatures` are on the GPU. Rows are
// read fastest when they lie a multiple of 16 bytes apart, as a decoder's do.
void Sign(std::span<const Frame> frames, CellGrid luma, CellGrid chroma,
          std::span<uint8_t> signatures, Stream stream);

}  // namespace cineloom::gpu
