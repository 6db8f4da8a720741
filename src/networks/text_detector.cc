#include "networks/text_detector.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "networks/picture_batch.h"
#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

// As published with the model.
constexpr float kLongestSide = 960;
constexpr float kLeastInside = 0.2F;
constexpr float kGrowth = 1.4F;

constexpr int kSideMultiple = 32;
constexpr float kLeastCoreSide = 3;

// The network marks only the core of each row.
struct Core {
  Box box;
  float score = 0;
};

// Erases from the map the connected patch that holds `seed`.
Core TakeCore(std::span<float> map, int width, int seed) {
  const int height = static_cast<int>(map.size()) / width;
  int left = width;
  int right = 0;
  int top = height;
  int bottom = 0;
  float sum = 0;
  float count = 0;
  std::vector<int> pending;
  const auto take = [&](int x, int y) {
    if (x < 0 || y < 0 || x >= width || y >= height) return;
    const int index = y * width + x;
    if (!(map[index] > kLeastInside)) return;
    sum += std::exchange(map[index], 0);
    ++count;
    left = std::min(left, x);
    right = std::max(right, x + 1);
    top = std::min(top, y);
    bottom = std::max(bottom, y + 1);
    pending.push_back(index);
  };
  take(seed % width, seed / width);
  while (!pending.empty()) {
    const int x = pending.back() % width;
    const int y = pending.back() / width;
    pending.pop_back();
    take(x - 1, y);
    take(x + 1, y);
    take(x, y - 1);
    take(x, y + 1);
  }
  return {{static_cast<float>(left), static_cast<float>(top), static_cast<float>(right - left),
           static_cast<float>(bottom - top)},
          sum / count};
}

}  // namespace

TextDetector::TextDetector(const Model& model)
    : session_(model, {{"", {kAnyLength, 3, kAnyLength, kAnyLength}}},
               {{"", {kAnyLength, 1, kAnyLength, kAnyLength}}}),
      layout_(LayoutOf(model, 0, 0)),
      least_score_(model.threshold()) {}

std::vector<Box> TextDetector::Find(const YuvPlanes& picture, const Box& part) const {
  const Box whole = WholeOf(picture);
  const float step = std::max({whole.width, whole.height, kLongestSide}) / kLongestSide;
  const auto side = [&](float length) {
    return std::max(1, static_cast<int>(std::ceil(length / step / kSideMultiple))) * kSideMultiple;
  };
  TensorLayout layout = layout_;
  layout.width = side(part.width);
  layout.height = side(part.height);
  Tensor map =
      std::move(RunOnPicture(session_, picture, {step, 0, part.x, 0, step, part.y}, layout)[0]);

  std::vector<Box> rows;
  for (int index = 0; index < std::ssize(map.values); ++index) {
    if (!(map.values[index] > kLeastInside)) continue;
    const auto [core, score] = TakeCore(map.values, static_cast<int>(map.shape.back()), index);
    if (score < least_score_ || std::min(core.width, core.height) < kLeastCoreSide) continue;
    const float margin = core.Area() * kGrowth / (2 * (core.width + core.height));
    rows.push_back({part.x + (core.x - margin) * step, part.y + (core.y - margin) * step,
                    (core.width + 2 * margin) * step, (core.height + 2 * margin) * step});
  }
  return rows;
}

}  // namespace cineloom
