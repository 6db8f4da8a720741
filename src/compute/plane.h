#pragma once

#include <cstddef>
#include <cstdint>

namespace cineloom {

// A view of one 8-bit channel of a picture.
struct Plane {
  const uint8_t* pixels = nullptr;
  ptrdiff_t stride = 0;
  int width = 0;
  int height = 0;

  const uint8_t* Row(int y) const { return pixels + y * stride; }

  bool operator==(const Plane&) const = default;
};

// A view of an 8-bit picture. The colour planes may be smaller than the luma plane.
struct YuvPlanes {
  Plane luma;
  Plane blue;
  Plane red;
  bool full_range = false;
  // Otherwise BT.601.
  bool bt709 = false;
  // The pixels are on the GPU, as NV12. Only warps can read them.
  bool on_gpu = false;
};

}  // namespace cineloom
