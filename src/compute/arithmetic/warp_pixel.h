#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "compute/arithmetic/frame.h"
#include "compute/arithmetic/host_device.h"
#include "compute/warp.h"

// One output pixel of a warp. Positions are rounded to a fraction of a pixel, and samples are then
// weighed and summed as integers. So filtering down and then across gives the same bits as
// sampling each pixel by itself.

namespace cineloom {

// Colour is sampled once a pixel, at a position with this many binary places.
inline constexpr int kChromaBits = 8;
inline constexpr int kNoColour = 128 << (2 * kChromaBits);

// What the pixels of one warp share.
struct WarpPlan {
  WarpPlan() = default;
  WarpPlan(const Frame& source, const Affine& to_picture) : frame(source), map(to_picture) {
    const YuvPlanes& planes = frame.planes;
    const float shrink = std::max(std::hypot(map.xx, map.yx), std::hypot(map.xy, map.yy));
    while (taps < 4 && shrink > static_cast<float>(2 * taps)) ++taps;
    tap_step = 1 / static_cast<float>(taps);
    while (taps << luma_bits > 256) --luma_bits;
    chroma_across = static_cast<float>(planes.blue.width) / static_cast<float>(planes.luma.width);
    chroma_down = static_cast<float>(planes.blue.height) / static_cast<float>(planes.luma.height);

    const int luma_weight = (taps * taps) << (2 * luma_bits);
    black = planes.full_range ? 0 : 16 * luma_weight;
    luma_gain = (planes.full_range ? 1 : 255.0F / 219) / static_cast<float>(luma_weight);
    matrix = planes.bt709 ? std::array{1.5748F, 0.1873F, 0.4681F, 1.8556F}
                          : std::array{1.402F, 0.3441F, 0.7141F, 1.772F};
    for (float& entry : matrix)
      entry *= (planes.full_range ? 1 : 255.0F / 224) / (1 << (2 * kChromaBits));
  }

  Frame frame;
  Affine map;
  // Brightness is the mean of taps by taps samples.
  int taps = 1;
  float tap_step = 1;
  // The binary places of their positions: few enough that a column of taps sums within 16 bits.
  int luma_bits = 8;
  float chroma_across = 1;
  float chroma_down = 1;
  // These apply to the integer sums.
  int black = 0;
  float luma_gain = 1;
  // Red from Cr, green from Cb, green from Cr, blue from Cb.
  std::array<float, 4> matrix{};
};

// Where red, green or blue goes in a tensor, and how it is scaled.
struct TensorChannel {
  size_t offset = 0;
  float mean = 0;
  float gain = 1;
};
using TensorChannels = std::array<TensorChannel, 3>;

inline TensorChannels ChannelsOf(const TensorLayout& layout) {
  TensorChannels channels;
  for (size_t plane = 0; plane < 3; ++plane) {
    channels[layout.bgr ? 2 - plane : plane] = {plane * layout.width * layout.height,
                                                layout.mean[plane], 1 / layout.deviation[plane]};
  }
  return channels;
}

struct WarpPoint {
  float x;
  float y;
};

CINELOOM_HOST_DEVICE inline WarpPoint MapPoint(const Affine& map, float u, float v) {
  return {map.xx * u + (map.xy * v + map.dx), map.yx * u + (map.yy * v + map.dy)};
}

// How far into its output pixel a tap lies.
CINELOOM_HOST_DEVICE inline float TapOffset(int tap, float tap_step) {
  return (static_cast<float>(tap) + 0.5F) * tap_step;
}

CINELOOM_HOST_DEVICE inline bool IsWithin(float position, int length) {
  return position >= 0 && position < static_cast<float>(length);
}

// A position between the centres of two pixels. The second weighs `share` of 1 << bits.
struct Between {
  int first;
  int second;
  int share;
};

CINELOOM_HOST_DEVICE inline Between Locate(float position, int length, int bits) {
  const auto unit = static_cast<float>(1 << bits);
  const float scaled = position * unit - (unit - 1) * 0.5F;
  const auto last = static_cast<float>((length - 1) << bits);
  const int fixed = static_cast<int>(scaled > 0 ? std::min(scaled, last) : 0);
  const int first = fixed >> bits;
  return {first, std::min(first + 1, length - 1), fixed - (first << bits)};
}

// The bilinear sample, times 1 << 2 * bits. The pixels of a row lie `step` bytes apart.
CINELOOM_HOST_DEVICE inline int Blend(const Plane& plane, int step, Between x, Between y,
                                      int bits) {
  const auto mix = [bits](int a, int b, int share) { return (a << bits) + (b - a) * share; };
  const uint8_t* above = plane.pixels + y.first * plane.stride;
  const uint8_t* below = plane.pixels + y.second * plane.stride;
  return mix(mix(above[x.first * step], above[x.second * step], x.share),
             mix(below[x.first * step], below[x.second * step], x.share), y.share);
}

// The brightness of the output pixel whose corner is (u, v), not yet clamped.
CINELOOM_HOST_DEVICE inline float LumaAt(const WarpPlan& plan, float u, float v) {
  const Plane& luma = plan.frame.planes.luma;
  int sum = 0;
  for (int down = 0; down < plan.taps; ++down) {
    for (int across = 0; across < plan.taps; ++across) {
      const WarpPoint tap = MapPoint(plan.map, u + TapOffset(across, plan.tap_step),
                                     v + TapOffset(down, plan.tap_step));
      sum += Blend(luma, 1, Locate(tap.x, luma.width, plan.luma_bits),
                   Locate(tap.y, luma.height, plan.luma_bits), plan.luma_bits);
    }
  }
  return static_cast<float>(sum - plan.black) * plan.luma_gain;
}

CINELOOM_HOST_DEVICE inline float ClampLevel(float level) {
  return std::min(std::max(level, 0.0F), 255.0F);
}

CINELOOM_HOST_DEVICE inline float GreyPixel(const WarpPlan& plan, int column, int row,
                                            float outside) {
  const Plane& luma = plan.frame.planes.luma;
  const auto u = static_cast<float>(column);
  const auto v = static_cast<float>(row);
  const WarpPoint centre = MapPoint(plan.map, u + 0.5F, v + 0.5F);
  if (!IsWithin(centre.x, luma.width) || !IsWithin(centre.y, luma.height)) return outside;
  return ClampLevel(LumaAt(plan, u, v));
}

// Red, green and blue, not yet clamped. The two colour planes are of one size.
CINELOOM_HOST_DEVICE inline std::array<float, 3> ColourPixel(const WarpPlan& plan, int column,
                                                             int row, float outside) {
  const YuvPlanes& planes = plan.frame.planes;
  const auto u = static_cast<float>(column);
  const auto v = static_cast<float>(row);
  const WarpPoint centre = MapPoint(plan.map, u + 0.5F, v + 0.5F);
  if (!IsWithin(centre.x, planes.luma.width) || !IsWithin(centre.y, planes.luma.height))
    return {outside, outside, outside};
  const Between x = Locate(centre.x * plan.chroma_across, planes.blue.width, kChromaBits);
  const Between y = Locate(centre.y * plan.chroma_down, planes.blue.height, kChromaBits);
  const int step = plan.frame.chroma_step;
  const auto cb = static_cast<float>(Blend(planes.blue, step, x, y, kChromaBits) - kNoColour);
  const auto cr = static_cast<float>(Blend(planes.red, step, x, y, kChromaBits) - kNoColour);
  const float luma = LumaAt(plan, u, v);
  return {luma + plan.matrix[0] * cr, luma - plan.matrix[1] * cb - plan.matrix[2] * cr,
          luma + plan.matrix[3] * cb};
}

// `pixel` points at the pixel's place in the tensor's first plane.
CINELOOM_HOST_DEVICE inline void StorePixel(const std::array<float, 3>& colour,
                                            const TensorChannels& channels, float* pixel) {
  for (int i = 0; i < 3; ++i)
    pixel[channels[i].offset] = (ClampLevel(colour[i]) - channels[i].mean) * channels[i].gain;
}

// WarpToTensor, a pixel at a time.
inline void PlainWarpToTensor(const WarpPlan& plan, const TensorLayout& layout, float* tensor) {
  const TensorChannels channels = ChannelsOf(layout);
  for (int row = 0; row < layout.height; ++row) {
    for (int column = 0; column < layout.width; ++column)
      StorePixel(ColourPixel(plan, column, row, layout.outside), channels, tensor++);
  }
}

// WarpToGrey, a pixel at a time.
inline void PlainWarpToGrey(const WarpPlan& plan, int width, int height, float outside,
                            float* grey) {
  for (int row = 0; row < height; ++row) {
    for (int column = 0; column < width; ++column) *grey++ = GreyPixel(plan, column, row, outside);
  }
}

}  // namespace cineloom
