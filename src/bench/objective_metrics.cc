#include "bench/objective_metrics.h"

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "compute/vectors.h"
#include "media/frame_samples.h"
#include "media/probe.h"
#include "media/viewer.h"
#include "networks/picture_embedder.h"
#include "schema/memory.pb.h"
#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

constexpr int kConsistencyFrames = 50;

// DINOv2's own preparation: the short side to 256 pixels, then the middle 224.
Box DinoCrop(const YuvPlanes& picture) {
  const Box whole = WholeOf(picture);
  const float side = std::min(whole.width, whole.height) * 224 / 256;
  return BoxAround(whole.Centre(), side, side);
}

std::vector<std::vector<float>> EmbedSpreadFrames(const std::filesystem::path& video,
                                                  const Model& model,
                                                  const Checkpoint& checkpoint) {
  const Memory probe = ProbeFilm(video, [&](double) { checkpoint(0); });
  const std::vector<int64_t> ticks = SpreadFrames(probe.film(), probe.media(), kConsistencyFrames);
  Viewer viewer(probe.film(), probe.media());
  PictureEmbedder embedder(model);
  std::vector<std::vector<float>> embeddings;
  VisitFrames(probe.film(), probe.media(), ticks, [&](const Picture& picture) {
    checkpoint(static_cast<double>(embeddings.size()) / static_cast<double>(ticks.size()));
    const View view = viewer.Look(picture);
    embedder.Add(view.planes, DinoCrop(view.planes), [&](std::span<const float> embedding) {
      embeddings.emplace_back(embedding.begin(), embedding.end());
    });
  });
  embedder.Flush();
  return embeddings;
}

ObjectiveScore ConsistencyOf(const std::vector<std::vector<float>>& embeddings,
                             const Model& model) {
  double neighbours = 0;
  double pairs = 0;
  for (size_t i = 1; i < embeddings.size(); ++i) {
    neighbours += Dot(embeddings[i - 1], embeddings[i]);
    for (size_t j = 0; j < i; ++j) pairs += Dot(embeddings[j], embeddings[i]);
  }
  const auto count = static_cast<double>(embeddings.size());
  neighbours /= count - 1;
  const double score = std::clamp((neighbours + 1) / 2, 0.0, 1.0);
  return {score,
          "",
          {{"score", score},
           {"adjacent_cosine", neighbours},
           {"pairwise_cosine", pairs / (count * (count - 1) / 2)},
           {"num_frames", int64_t{std::ssize(embeddings)}},
           {"model", model.name()}}};
}

}  // namespace

ObjectiveScore SubjectConsistency(const std::filesystem::path& video, const Model* dinov2,
                                  const Checkpoint& checkpoint) {
  if (dinov2 == nullptr) {
    return {std::nullopt,
            "missing DINOv2 model; run `cineloom models fetch --profile fast --model dinov2-small`",
            {}};
  }
  try {
    const std::vector<std::vector<float>> frames = EmbedSpreadFrames(video, *dinov2, checkpoint);
    if (frames.size() < 2) return {std::nullopt, Printable(video) + " has only one frame", {}};
    return ConsistencyOf(frames, *dinov2);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::kStopped) throw;
    return {std::nullopt, error.what(), {}};
  }
}

}  // namespace cineloom
