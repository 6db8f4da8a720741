#include "search/encoders.h"

#include <algorithm>
#include <memory>
#include <mutex>

#include "base/hash.h"
#include "compute/vectors.h"
#include "media/image_file.h"
#include "networks/picture_embedder.h"
#include "networks/text_embedder.h"
#include "schema/toolkit.pb.h"

namespace cineloom {
namespace {

// For models that the manifest gives no threshold. Those of image-text models are far lower.
constexpr float kTextThreshold = 0.36F;
constexpr float kPictureThreshold = 0.1F;

class TextModel {
 public:
  explicit TextModel(Model model) : model_(std::move(model)) {}

  std::vector<float> Embed(std::string_view text) {
    {
      const std::scoped_lock lock(loading_);
      if (!embedder_) embedder_ = std::make_unique<TextEmbedder>(model_);
    }
    return embedder_->Embed(text);
  }

  // Texts that say little lie close together, so nonsense would match every "Oh!" and "Exeunt". A
  // query loses its part in their direction, and what is left is short if it meant little.
  std::vector<float> EmbedQuery(std::string_view text) {
    std::vector<float> embedding = Embed(text);
    const std::vector<float>& blank = Blank();
    const float part = Dot(embedding, blank);
    for (size_t i = 0; i < embedding.size(); ++i) embedding[i] -= part * blank[i];
    return embedding;
  }

  std::vector<float> EmbedWord(std::string_view word) {
    std::vector<float> embedding = EmbedQuery(word);
    Normalise(embedding);
    return embedding;
  }

 private:
  const std::vector<float>& Blank() {
    const std::scoped_lock lock(finding_blank_);
    if (!blank_.empty()) return blank_;
    std::vector<float> sum = Embed("");
    for (const char* nonsense : {"zzkrt plmq", "ghfjd", "oiu wexa trbn", "brillig frumious"})
      std::ranges::transform(sum, Embed(nonsense), sum.begin(), std::plus());
    Normalise(sum);
    return blank_ = std::move(sum);
  }

  Model model_;
  std::mutex loading_;
  std::unique_ptr<TextEmbedder> embedder_;
  std::mutex finding_blank_;
  std::vector<float> blank_;
};

std::string KeyOfModel(const Model& model) {
  return KeyBuilder().Add(model.name()).Add(model.digest()).Add(model.tokens()).Finish();
}

float ThresholdOf(const Model& model, float usual) {
  return model.threshold() > 0 ? model.threshold() : usual;
}

Encoder TextEncoder(const Model& model, std::shared_ptr<TextModel> loaded,
                    decltype(&TextModel::Embed) embed) {
  return {KeyOfModel(model), ThresholdOf(model, kTextThreshold),
          std::bind_front(embed, std::move(loaded))};
}

Encoder PictureEncoder(const Model& model) {
  return {KeyOfModel(model), ThresholdOf(model, kPictureThreshold), [model](std::string_view jpeg) {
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
  if (toolkit.has_text_embedding()) {
    const Model& model = toolkit.text_embedding();
    const auto loaded = std::make_shared<TextModel>(model);
    encoders.text = TextEncoder(model, loaded, &TextModel::Embed);
    encoders.text_query = TextEncoder(model, loaded, &TextModel::EmbedQuery);
    encoders.word = TextEncoder(model, loaded, &TextModel::EmbedWord);
    encoders.word.key += "-words";
  }
  if (toolkit.has_picture_embedding() && toolkit.has_picture_query()) {
    encoders.picture = PictureEncoder(toolkit.picture_embedding());
    const Model& model = toolkit.picture_query();
    encoders.picture_query =
        TextEncoder(model, std::make_shared<TextModel>(model), &TextModel::Embed);
  }
  return encoders;
}

}  // namespace cineloom
