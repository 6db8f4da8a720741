#include "networks/transnet.h"

#include <algorithm>
#include <cmath>

#include "compute/shrink.h"
#include "compute/warp.h"

namespace cineloom {

TransNet::TransNet(const Model& model)
    : session_(model, {{"", {1, kWindow, kHeight, kWidth, 3}}},
               {{"", {1, kWindow, 1}}, {"", {1, kWindow, 1}}}) {}

TransNet::Thumbnail TransNet::ThumbnailOf(const YuvPlanes& picture) {
  constexpr size_t kArea = size_t{kWidth} * kHeight;
  // A warp alone would sample too few of the pixels, and flicker.
  std::array<std::array<uint8_t, kArea>, 3> cells{};
  const auto shrink = [&](const Plane& plane, int channel) {
    Shrink(plane, kWidth, cells[channel]);
    return Plane{cells[channel].data(), kWidth, kWidth, kHeight};
  };
  const YuvPlanes small{shrink(picture.luma, 0), shrink(picture.blue, 1), shrink(picture.red, 2),
                        picture.full_range, picture.bt709};
  std::array<float, 3 * kArea> planes{};
  WarpToTensor(small, {}, {kWidth, kHeight}, planes);
  Thumbnail thumbnail;
  for (size_t i = 0; i < thumbnail.size(); ++i)
    thumbnail[i] = static_cast<uint8_t>(std::lround(planes[i % 3 * kArea + i / 3]));
  return thumbnail;
}

std::vector<TransNet::Score> TransNet::Judge(std::span<const Thumbnail> window) const {
  Tensor input({1, kWindow, kHeight, kWidth, 3});
  auto next = input.values.begin();
  for (size_t i = 0; i < kWindow; ++i)
    next = std::ranges::copy(window[std::min(i, window.size() - 1)], next).out;
  const std::vector<Tensor> outputs = session_.Run({&input});
  std::vector<Score> scores;
  for (int i = kContext; i < kWindow - kContext; ++i)
    scores.push_back({outputs[0].values[i], outputs[1].values[i]});
  return scores;
}

}  // namespace cineloom
