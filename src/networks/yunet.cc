#include "networks/yunet.h"

#include <fmt/format.h>

#include <cmath>

#include "networks/detections.h"
#include "networks/picture_batch.h"
#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

enum Output { kClass, kObject, kBox, kLandmarks, kOutputsPerStride };

std::vector<Port> OutputPorts() {
  std::vector<Port> ports;
  for (const int stride : kStrides) {
    for (const auto& [name, length] : {std::pair("cls", 1), {"obj", 1}, {"bbox", 4}, {"kps", 10}})
      ports.push_back({fmt::format("{}_{}", name, stride), {kAnyLength, kAnyLength, length}});
  }
  return ports;
}

int RoundUp(float length) {
  constexpr int kCell = kStrides.back();
  return std::max(1, static_cast<int>(std::ceil((length - 0.5F) / kCell))) * kCell;
}

}  // namespace

YuNet::YuNet(const Model& model)
    : model_(model),
      session_(model, {{"input", {kAnyLength, 3, kAnyLength, kAnyLength}}}, OutputPorts()) {}

std::vector<Face> YuNet::Detect(const YuvPlanes& picture, const Box& area, int side) const {
  std::vector<Face> faces;
  Search(picture, area, side, faces);
  // It was trained at this size, and in a larger picture a close-up is beyond it.
  constexpr int kTrainedSide = 640;
  if (side > kTrainedSide && session_.InputShape(0)[3] < 0)
    Search(picture, area, kTrainedSide, faces);
  return DropRepeats(std::move(faces),
                     [](const Face& a, const Face& b) { return Overlap(a.box, b.box) > 0.3F; });
}

void YuNet::Search(const YuvPlanes& picture, const Box& area, int side,
                   std::vector<Face>& faces) const {
  int height = static_cast<int>(session_.InputShape(0)[2]);
  int width = static_cast<int>(session_.InputShape(0)[3]);
  float shrink = std::max(area.width, area.height) / static_cast<float>(side);
  if (width > 0 && height > 0) {
    shrink = std::max(
        {shrink, area.width / static_cast<float>(width), area.height / static_cast<float>(height)});
  } else {
    width = RoundUp(area.width / shrink);
    height = RoundUp(area.height / shrink);
  }
  const std::vector<Tensor> outputs = RunOnPicture(
      session_, picture, {shrink, 0, area.x, 0, shrink, area.y}, LayoutOf(model_, width, height));

  for (size_t level = 0; level < kStrides.size(); ++level) {
    const Tensor* output = &outputs[level * kOutputsPerStride];
    const int columns = width / kStrides[level];
    const float cell_side = static_cast<float>(kStrides[level]) * shrink;
    for (int cell = 0; cell < std::ssize(output[kClass].values); ++cell) {
      const float score = std::sqrt(std::clamp(output[kClass].values[cell], 0.0F, 1.0F) *
                                    std::clamp(output[kObject].values[cell], 0.0F, 1.0F));
      if (!(score >= model_.threshold())) continue;
      const auto [row, column] = std::div(cell, columns);
      const auto point = [&](const float* offset) -> Point {
        return {area.x + (static_cast<float>(column) + offset[0]) * cell_side,
                area.y + (static_cast<float>(row) + offset[1]) * cell_side};
      };
      const float* box = &output[kBox].values[cell * 4];
      Face& face = faces.emplace_back();
      face.score = score;
      face.box = BoxAround(point(box), std::exp(box[2]) * cell_side, std::exp(box[3]) * cell_side);
      for (int i = 0; i < std::ssize(face.landmarks); ++i)
        face.landmarks[i] = point(&output[kLandmarks].values[cell * 10 + 2 * i]);
    }
  }
}

}  // namespace cineloom
