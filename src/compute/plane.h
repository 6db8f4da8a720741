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
};

}  // namespace cineloom
