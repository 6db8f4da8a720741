#include "networks/pixels.h"

#include <algorithm>

#include "schema/toolkit.pb.h"

namespace cineloom {

Box Intersection(const Box& a, const Box& b) {
  const float x = std::max(a.x, b.x);
  const float y = std::max(a.y, b.y);
  return {x, y, std::max(std::min(a.x + a.width, b.x + b.width) - x, 0.0F),
          std::max(std::min(a.y + a.height, b.y + b.height) - y, 0.0F)};
}

float Overlap(const Box& a, const Box& b) {
  const float shared = SharedArea(a, b);
  return shared > 0 ? shared / (a.Area() + b.Area() - shared) : 0;
}

TensorLayout LayoutOf(const Model& model, int width, int height) {
  TensorLayout layout{width, height, model.bgr()};
  if (model.mean_size() == 3) std::ranges::copy(model.mean(), layout.mean.begin());
  if (model.deviation_size() == 3) std::ranges::copy(model.deviation(), layout.deviation.begin());
  return layout;
}

Affine Stretch(const Box& box, int width, int height) {
  return {box.width / static_cast<float>(width),   0,    box.x, 0,
          box.height / static_cast<float>(height), box.y};
}

Box WholeOf(const YuvPlanes& picture) {
  return {0, 0, static_cast<float>(picture.luma.width), static_cast<float>(picture.luma.height)};
}

}  // namespace cineloom
