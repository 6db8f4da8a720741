#include "compute/warp.h"

#include <algorithm>
#include <cmath>

namespace cineloom {
namespace {

float Sample(const Plane& plane, float x, float y) {
  x = std::clamp(x - 0.5F, 0.0F, static_cast<float>(plane.width - 1));
  y = std::clamp(y - 0.5F, 0.0F, static_cast<float>(plane.height - 1));
  const int left = static_cast<int>(x);
  const int top = static_cast<int>(y);
  const int right = std::min(left + 1, plane.width - 1);
  const uint8_t* above = plane.Row(top);
  const uint8_t* below = plane.Row(std::min(top + 1, plane.height - 1));
  const auto mix = [](float a, float b, float share) { return a + (b - a) * share; };
  const float across = x - static_cast<float>(left);
  return mix(mix(above[left], above[right], across), mix(below[left], below[right], across),
             y - static_cast<float>(top));
}

// Calls `take(index, luma, x, y)` for each output pixel inside the picture.
template <typename Take>
void ForEachPixel(const YuvPlanes& picture, const Affine& map, int width, int height, Take take) {
  const float shrink = std::max(std::hypot(map.xx, map.yx), std::hypot(map.xy, map.yy));
  const int taps = std::clamp(static_cast<int>(std::ceil(shrink / 2)), 1, 4);
  const float step = 1 / static_cast<float>(taps);
  const float black = picture.full_range ? 0 : 16;
  const float gain = picture.full_range ? 1 : 255.0F / 219;
  for (int row = 0; row < height; ++row) {
    for (int column = 0; column < width; ++column) {
      const float u = static_cast<float>(column) + 0.5F;
      const float v = static_cast<float>(row) + 0.5F;
      const float x = map.xx * u + map.xy * v + map.dx;
      const float y = map.yx * u + map.yy * v + map.dy;
      if (!(x >= 0 && y >= 0 && x < static_cast<float>(picture.luma.width) &&
            y < static_cast<float>(picture.luma.height))) {
        continue;
      }
      float sum = 0;
      for (int i = 0; i < taps; ++i) {
        for (int j = 0; j < taps; ++j) {
          const float du = (static_cast<float>(j) + 0.5F) * step - 0.5F;
          const float dv = (static_cast<float>(i) + 0.5F) * step - 0.5F;
          sum += Sample(picture.luma, x + map.xx * du + map.xy * dv, y + map.yx * du + map.yy * dv);
        }
      }
      take(size_t{1} * row * width + column, (sum * step * step - black) * gain, x, y);
    }
  }
}

}  // namespace

void WarpToTensor(const YuvPlanes& picture, const Affine& to_picture, const TensorLayout& layout,
                  std::span<float> tensor) {
  const size_t area = tensor.size() / 3;
  const auto input = [&](int channel, float value) {
    return (std::clamp(value, 0.0F, 255.0F) - layout.mean[channel]) / layout.deviation[channel];
  };
  for (int channel = 0; channel < 3; ++channel)
    std::ranges::fill(tensor.subspan(channel * area, area), input(channel, layout.outside));
  const float across =
      static_cast<float>(picture.blue.width) / static_cast<float>(picture.luma.width);
  const float down =
      static_cast<float>(picture.blue.height) / static_cast<float>(picture.luma.height);
  const float gain = picture.full_range ? 1 : 255.0F / 224;
  const std::array<float, 4> matrix = picture.bt709 ? std::array{1.5748F, 0.1873F, 0.4681F, 1.8556F}
                                                    : std::array{1.402F, 0.3441F, 0.7141F, 1.772F};
  const int red = layout.bgr ? 2 : 0;
  ForEachPixel(picture, to_picture, layout.width, layout.height,
               [&](size_t index, float luma, float x, float y) {
                 const float cb = (Sample(picture.blue, x * across, y * down) - 128) * gain;
                 const float cr = (Sample(picture.red, x * across, y * down) - 128) * gain;
                 tensor[red * area + index] = input(red, luma + matrix[0] * cr);
                 tensor[area + index] = input(1, luma - matrix[1] * cb - matrix[2] * cr);
                 tensor[(2 - red) * area + index] = input(2 - red, luma + matrix[3] * cb);
               });
}

void WarpToGrey(const YuvPlanes& picture, const Affine& to_picture, int width, float outside,
                std::span<float> grey) {
  std::ranges::fill(grey, outside);
  ForEachPixel(picture, to_picture, width, static_cast<int>(grey.size()) / width,
               [&](size_t index, float luma, float, float) {
                 grey[index] = std::clamp(luma, 0.0F, 255.0F);
               });
}

}  // namespace cineloom
