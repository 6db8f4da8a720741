#include "media/painting.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "media/libav.h"

namespace cineloom {
namespace {

constexpr int kPlaneCount = 3;
constexpr uint8_t kNoColour = 128;
// Weights run from 0 to this.
constexpr int kFullWeight = 256;

int WeightOf(double share) {
  return static_cast<int>(std::lround(std::clamp(share, 0.0, 1.0) * kFullWeight));
}

uint8_t Mixed(int from, int to, int weight) {
  return static_cast<uint8_t>((from * (kFullWeight - weight) + to * weight + kFullWeight / 2) >> 8);
}

// The colour planes have half the width and height.
int ShiftOf(int plane) { return plane == 0 ? 0 : 1; }

uint8_t* PlaneRow(const AVFrame& frame, int plane, int y) {
  return frame.data[plane] + static_cast<ptrdiff_t>(y) * frame.linesize[plane];
}

void OwnPixels(AVFrame& frame) {
  CheckAv(av_frame_make_writable(&frame), "cannot draw on the picture");
}

// `weights` has the share of `incoming` for each column.
void MixColumns(AVFrame& frame, const AVFrame& incoming, const std::vector<int>& weights) {
  OwnPixels(frame);
  for (int plane = 0; plane < kPlaneCount; ++plane) {
    const int shift = ShiftOf(plane);
    const int width = frame.width >> shift;
    for (int y = 0; y < frame.height >> shift; ++y) {
      uint8_t* row = PlaneRow(frame, plane, y);
      const uint8_t* other = PlaneRow(incoming, plane, y);
      for (int x = 0; x < width; ++x) row[x] = Mixed(row[x], other[x], weights[x << shift]);
    }
  }
}

}  // namespace

FramePtr SharePicture(const AVFrame& frame) { return FramePtr(Allocated(av_frame_clone(&frame))); }

Plane LumaOf(const AVFrame& frame) {
  return {frame.data[0], frame.linesize[0], frame.width, frame.height};
}

uint8_t MeanLuma(const Plane& luma) {
  constexpr int kRows = 24;
  int64_t sum = 0;
  for (int i = 0; i < kRows; ++i) {
    const uint8_t* row = luma.Row((2 * i + 1) * luma.height / (2 * kRows));
    sum += std::accumulate(row, row + luma.width, 0);
  }
  return static_cast<uint8_t>(sum / (int64_t{kRows} * luma.width));
}

void DimPicture(AVFrame& frame, double gain) {
  const int weight = WeightOf(gain);
  if (weight == kFullWeight) return;
  OwnPixels(frame);
  for (int plane = 0; plane < kPlaneCount; ++plane) {
    std::array<uint8_t, 256> dimmed{};
    for (int value = 0; value < std::ssize(dimmed); ++value) {
      dimmed[value] = Mixed(plane == 0 ? kBlackLuma : kNoColour, value, weight);
    }
    const int width = frame.width >> ShiftOf(plane);
    for (int y = 0; y < frame.height >> ShiftOf(plane); ++y) {
      uint8_t* row = PlaneRow(frame, plane, y);
      for (int x = 0; x < width; ++x) row[x] = dimmed[row[x]];
    }
  }
}

void DissolvePicture(AVFrame& frame, const AVFrame& incoming, double share) {
  MixColumns(frame, incoming, std::vector<int>(frame.width, WeightOf(share)));
}

void WipePicture(AVFrame& frame, const AVFrame& incoming, double share) {
  const double softness = frame.width / 40.0;
  const double edge = share * (frame.width + softness);
  std::vector<int> weights(frame.width);
  for (int x = 0; x < frame.width; ++x) weights[x] = WeightOf((edge - x) / softness);
  MixColumns(frame, incoming, weights);
}

void PaintStencil(AVFrame& frame, const Stencil& stencil, uint8_t luma, double opacity) {
  const int weight = WeightOf(opacity);
  OwnPixels(frame);
  const int left = std::max(stencil.x, 0);
  const int right = std::min(stencil.x + stencil.width, frame.width);
  const int bottom = std::min(stencil.y + stencil.height, frame.height);
  for (int y = std::max(stencil.y, 0); y < bottom; ++y) {
    const uint8_t* cover = &stencil.cover[static_cast<size_t>(y - stencil.y) * stencil.width];
    uint8_t* row = PlaneRow(frame, 0, y);
    uint8_t* blue = PlaneRow(frame, 1, y / 2);
    uint8_t* red = PlaneRow(frame, 2, y / 2);
    for (int x = left; x < right; ++x) {
      const int share = cover[x - stencil.x] * weight / 255;
      if (share == 0) continue;
      row[x] = Mixed(row[x], luma, share);
      if (x % 2 != 0 || y % 2 != 0) continue;
      blue[x / 2] = Mixed(blue[x / 2], kNoColour, share);
      red[x / 2] = Mixed(red[x / 2], kNoColour, share);
    }
  }
}

}  // namespace cineloom
