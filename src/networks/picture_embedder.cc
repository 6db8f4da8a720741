#include "networks/picture_embedder.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "compute/vectors.h"
#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

constexpr int kCpuBatchSize = 4;
constexpr int kGpuBatchSize = 32;

// The output is [batch, dimensions, 1...], or a transformer's [batch, tokens, dimensions], whose
// first token stands for the picture. Either way an item begins with its embedding.
bool BeginsWithEmbedding(const Shape& shape, int dimensions) {
  const auto last = std::ranges::find_if(shape.rbegin(), shape.rend(),
                                         [](int64_t length) { return length != 1; });
  return shape.empty() || (last != shape.rend() && (*last == dimensions || *last < 0));
}

// SigLIP has no token that stands for the picture, and pools them all in a second output.
Port OutputOf(const Model& model) {
  constexpr const char* kPooled = "pooler_output";
  return {HasPort(model, kPooled) ? kPooled : "", {}};
}

}  // namespace

PictureEmbedder::PictureEmbedder(const Model& model)
    : model_(model),
      session_(model, {{"", {kAnyLength, 3, model.height(), model.width()}}}, {OutputOf(model)}),
      batch_(LayoutOf(model, model.width(), model.height()),
             GpuInUse() != nullptr ? kGpuBatchSize : kCpuBatchSize) {
  if (!BeginsWithEmbedding(session_.OutputShape(0), model.dimensions())) {
    throw Error(ErrorKind::kUsage,
                fmt::format("cannot use {} as the model {}: its embeddings should have {} values, "
                            "but its output is [{}]",
                            Printable(model.path()), model.name(), model.dimensions(),
                            fmt::join(session_.OutputShape(0), ",")));
  }
}

void PictureEmbedder::Add(const YuvPlanes& picture, const Affine& to_picture, Receiver receiver) {
  batch_.Add(picture, to_picture);
  receivers_.push_back(std::move(receiver));
  if (batch_.IsFull()) Flush();
}

void PictureEmbedder::Add(const YuvPlanes& picture, const Box& box, Receiver receiver) {
  Add(picture, Stretch(box, model_.width(), model_.height()), std::move(receiver));
}

void PictureEmbedder::Flush() {
  if (receivers_.empty()) return;
  Tensor output = std::move(session_.RunBatch(batch_.View())[0]);
  if (std::ssize(output.values) < std::ssize(receivers_) * model_.dimensions()) {
    throw Error(ErrorKind::kSystem, "the model " + model_.name() + " gave too short an embedding");
  }
  for (int i = 0; i < std::ssize(receivers_); ++i) {
    const std::span<float> embedding = output.Item(i).first(model_.dimensions());
    Normalise(embedding);
    receivers_[i](embedding);
  }
  receivers_.clear();
  batch_.Clear();
}

}  // namespace cineloom
