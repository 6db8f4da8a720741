#include "networks/yolox.h"

#include <cmath>

#include "networks/detections.h"
#include "networks/picture_batch.h"
#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

// clang-format off
constexpr std::array<std::string_view, 80> kLabels{
    kPersonLabel, "bicycle", "car", "motorcycle", "airplane", "bus", "train", "truck", "boat",
    "traffic light", "fire hydrant", "stop sign", "parking meter", "bench", "bird", "cat", "dog",
    "horse", "sheep", "cow", "elephant", "bear", "zebra", "giraffe", "backpack", "umbrella",
    "handbag", "tie", "suitcase", "frisbee", "skis", "snowboard", "sports ball", "kite",
    "baseball bat", "baseball glove", "skateboard", "surfboard", "tennis racket", "bottle",
    "wine glass", "cup", "fork", "knife", "spoon", "bowl", "banana", "apple", "sandwich", "orange",
    "broccoli", "carrot", "hot dog", "pizza", "donut", "cake", "chair", "couch", "potted plant",
    "bed", "dining table", "toilet", "tv", "laptop", "mouse", "remote", "keyboard", "cell phone",
    "microwave", "oven", "toaster", "sink", "refrigerator", "book", "clock", "vase", "scissors",
    "teddy bear", "hair drier", "toothbrush"};
// clang-format on

// A cell's row is its box, how surely it holds anything, and then a score for each label.
constexpr int kObjectness = 4;
constexpr int kRowLength = kObjectness + 1 + kLabels.size();

int64_t CellsOf(const Model& model) {
  int64_t cells = 0;
  for (const int stride : kStrides) cells += (model.width() / stride) * (model.height() / stride);
  return cells;
}

}  // namespace

YoloX::YoloX(const Model& model)
    : model_(model),
      session_(model, {{"", {kAnyLength, 3, model.height(), model.width()}}},
               {{"", {kAnyLength, CellsOf(model), kRowLength}}}) {}

std::vector<Object> YoloX::Detect(const YuvPlanes& picture) const {
  const Box whole = WholeOf(picture);
  const float shrink = std::max(whole.width / static_cast<float>(model_.width()),
                                whole.height / static_cast<float>(model_.height()));
  TensorLayout layout = LayoutOf(model_, model_.width(), model_.height());
  layout.outside = 114;  // The grey that it was trained with.
  const Tensor output =
      std::move(RunOnPicture(session_, picture, {shrink, 0, 0, 0, shrink, 0}, layout)[0]);

  std::vector<Object> objects;
  const float* values = output.values.data();
  for (const int stride : kStrides) {
    const int columns = layout.width / stride;
    const float cell_side = static_cast<float>(stride) * shrink;
    for (int cell = 0; cell < columns * (layout.height / stride); ++cell, values += kRowLength) {
      if (values[kObjectness] < model_.threshold()) continue;
      const float* scores = values + kObjectness + 1;
      const float* best = std::max_element(scores, values + kRowLength);
      const float score = values[kObjectness] * *best;
      const auto [row, column] = std::div(cell, columns);
      const Box box = Intersection(
          whole, BoxAround({(static_cast<float>(column) + values[0]) * cell_side,
                            (static_cast<float>(row) + values[1]) * cell_side},
                           std::exp(values[2]) * cell_side, std::exp(values[3]) * cell_side));
      if (score >= model_.threshold() && box.Area() > 0)
        objects.push_back({box, score, kLabels[best - scores]});
    }
  }
  return DropRepeats(std::move(objects), [](const Object& a, const Object& b) {
    return a.label == b.label && Overlap(a.box, b.box) > 0.45F;
  });
}

}  // namespace cineloom
