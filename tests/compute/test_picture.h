#pragma once

#include <cstdint>
#include <vector>

#include "compute/arithmetic/frame.h"
#include "random_data.h"

namespace cineloom {

// A 4:2:0 picture of noise in one block of bytes, which ends with its last pixel.
struct TestPicture {
  // Rows are padded to a multiple of `alignment` bytes.
  TestPicture(int picture_width, int picture_height, bool interleaved, int alignment, unsigned seed)
      : width(picture_width),
        height(picture_height),
        nv12(interleaved),
        stride((width + (nv12 ? width % 2 : 0) + alignment - 1) / alignment * alignment) {
    const int chroma_width = (width + 1) / 2;
    const int chroma_rows = (height + 1) / 2 * (nv12 ? 1 : 2);
    bytes = RandomBytes((height + chroma_rows - 1) * stride + chroma_width * (nv12 ? 2 : 1), seed);
  }

  // The picture in `copy`, which holds the same bytes, perhaps on a GPU.
  Frame In(const uint8_t* copy) const {
    const Plane luma{copy, stride, width, height};
    Frame frame = Nv12Frame(luma, copy + height * stride, full_range, bt709);
    if (nv12) return frame;
    frame.planes.red.pixels = frame.planes.blue.Row(frame.planes.blue.height);
    return {frame.planes};
  }

  Frame View() const { return In(bytes.data()); }

  int width;
  int height;
  bool nv12;
  ptrdiff_t stride;
  bool full_range = false;
  bool bt709 = false;
  std::vector<uint8_t> bytes;
};

}  // namespace cineloom
