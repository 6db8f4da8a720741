#include "search/encoders.h"

#include <memory>
#include <mutex>

#include "base/hash.h"
#include "media/image_file.h"
#include "networks/picture_embedder.h"
#include "networks/text_embedder.h"
#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

// For models that the manifest gives no threshold. Those of image-text models are far lower.
constexpr float kTextThreshold = 0.45F;
constexpr float kPictureThreshold = 0.08F;

class LazyTextEmbedder {
 public:
  explicit LazyTextEmbedder(Model model) : model_(std::move(model)) {}

  const TextEmbedder& Get() {
    const std::scoped_lock lock(mutex_);
    if (!embedder_) embedder_ = std::make_unique<TextEmbedder>(model_);
    return *embedder_;
  }

 private:
  Model model_;
  std::mutex mutex_;
  std::unique_ptr<TextEmbedder> embedder_;
};

std::string KeyOf(const Model& model) {
  return KeyBuilder().Add(model.name()).Add(model.digest()).Add(model.tokens()).Finish();
}

float ThresholdOf(const Model& model, float usual) {
  return model.threshold() > 0 ? model.threshold() : usual;
}

Encoder TextEncoder(const Model& model) {
  return {KeyOf(model), ThresholdOf(model, kTextThreshold),
          [embedder = std::make_shared<LazyTextEmbedder>(model)](std::string_view text) {
            return embedder->Get().Embed(text);
          }};
}

Encoder PictureEncoder(const Model& model) {
  return {KeyOf(model), ThresholdOf(model, kPictureThreshold), [model](std::string_view jpeg) {
            const View view = DecodeImage(jpeg, "cannot read a key frame");
            std::vector<float> embedding;
            PictureEmbedder embedder(model);
            embedder.Add(view.planes, WholeOf(view.planes), [&](std::span<const float> values) {
              embedding.assign(values.begin(), values.end());
            });
            embedder.Flush();
            return embedding;
          }};
}

}  // namespace

Encoders EncodersOf(const Toolkit& toolkit) {
  Encoders encoders;
  if (toolkit.has_text_embedding()) encoders.text = TextEncoder(toolkit.text_embedding());
  if (toolkit.has_picture_embedding() && toolkit.has_picture_query()) {
    encoders.picture = PictureEncoder(toolkit.picture_embedding());
    encoders.picture_query = TextEncoder(toolkit.picture_query());
  }
  return encoders;
}

}  // namespace cineloom
