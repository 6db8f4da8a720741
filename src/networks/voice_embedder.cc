#include "networks/voice_embedder.h"

#include <array>

#include "compute/vectors.h"
#include "networks/fbank.h"
#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

// What stays the same over a window is the microphone and the room, not the voice.
void RemoveMeans(std::span<float> rows) {
  std::array<float, kFbankBands> sums{};
  for (size_t i = 0; i < rows.size(); ++i) sums[i % kFbankBands] += rows[i];
  const float share = kFbankBands / static_cast<float>(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) rows[i] -= sums[i % kFbankBands] * share;
}

}  // namespace

VoiceEmbedder::VoiceEmbedder(const Model& model)
    : session_(model, {{"feats", {kAnyLength, kAnyLength, kFbankBands}}},
               {{"embs", {kAnyLength, model.dimensions() > 0 ? model.dimensions() : kAnyLength}}}) {
}

Tensor VoiceEmbedder::Embed(std::span<const std::span<const float>> windows) const {
  if (windows.empty()) return Tensor({0, 0});
  Tensor features;
  for (const auto window : windows) {
    std::vector<float> rows = Fbank(window);
    RemoveMeans(rows);
    features.shape = {std::ssize(windows), std::ssize(rows) / kFbankBands, kFbankBands};
    features.values.insert(features.values.end(), rows.begin(), rows.end());
  }
  Tensor embeddings = std::move(session_.RunBatch(ViewOf(features))[0]);
  for (int64_t i = 0; i < std::ssize(windows); ++i) Normalise(embeddings.Item(i));
  return embeddings;
}

}  // namespace cineloom
