#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cineloom {

class Model;

// Runs a model of the role text_embedding or picture_query. Any number of threads may use it.
class TextEmbedder {
 public:
  // Throws Error(kUsage) if the files are not such a model.
  explicit TextEmbedder(const Model& model);
  ~TextEmbedder();

  // Of length 1. Text beyond the model's limit is left out.
  std::vector<float> Embed(std::string_view text) const;

  // The very vectors that Embed gives, and sooner if the texts are short.
  std::vector<std::vector<float>> EmbedAll(std::span<const std::string> texts) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cineloom
