#pragma once

#include <cstdint>
#include <vector>

#include "compute/plane.h"
#include "media/picture.h"

// Drawing on pictures that a PictureFitter made for video. Those of one call have the same size.
// A picture whose pixels are shared is copied before it changes.

namespace cineloom {

// How much of each pixel of a rectangle is covered, from 0 to 255.
struct Stencil {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  std::vector<uint8_t> cover;
};

inline constexpr uint8_t kBlackLuma = 16;
inline constexpr uint8_t kWhiteLuma = 235;

// Another handle on the same pixels.
FramePtr SharePicture(const AVFrame& frame);

Plane LumaOf(const AVFrame& frame);

// From some of the rows.
uint8_t MeanLuma(const Plane& luma);

// 0 gives black, and 1 changes nothing.
void DimPicture(AVFrame& frame, double gain);

// `share` is that of `incoming`.
void DissolvePicture(AVFrame& frame, const AVFrame& incoming, double share);
// From left to right, with a soft edge.
void WipePicture(AVFrame& frame, const AVFrame& incoming, double share);

// Lays a grey over the picture through the stencil, which may reach past its edges.
void PaintStencil(AVFrame& frame, const Stencil& stencil, uint8_t luma, double opacity);

}  // namespace cineloom
