#pragma once

#include "compute/plane.h"

namespace cineloom {

// A picture whose two colour planes may be interleaved.
struct Frame {
  YuvPlanes planes;
  // Bytes from one sample of a colour plane to the next in its row.
  int chroma_step = 1;
};

inline Frame FrameOf(const YuvPlanes& planes) { return {planes, planes.on_gpu ? 2 : 1}; }

// NV12, as NVDEC leaves it: `chroma` holds pairs of blue and red, in rows as far apart as luma's.
inline Frame Nv12Frame(const Plane& luma, const uint8_t* chroma, bool full_range, bool bt709) {
  const Plane blue{chroma, luma.stride, (luma.width + 1) / 2, (luma.height + 1) / 2};
  const Plane red{chroma + 1, blue.stride, blue.width, blue.height};
  return {{luma, blue, red, full_range, bt709}, 2};
}

}  // namespace cineloom
