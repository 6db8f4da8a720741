#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

namespace cineloom {

class Model;

// A BERT or RoBERTa of twelve heads, run from its publisher's safetensors file. Any number of
// threads may use it, and every processor gives the same bits.
class Bert {
 public:
  enum class Head { kNone, kClassifier };
  // A classifier has three labels.
  using Logits = std::array<float, 3>;

  // Whether the model's file is of this kind, and not ONNX.
  static bool Runs(const Model& model);

  // A process loads each file's layers once, and keeps them. The table of words, which is much of
  // the file, is read by the row. Throws Error(kUsage) if the file is not such a network.
  Bert(const Model& model, Head head);

  // The last layer's row for each token of each text in turn. A text has 1 to Model.tokens ids, and
  // its rows do not depend on the other texts.
  std::vector<float> Encode(std::span<const std::vector<int>> texts) const;

  Logits Classify(const std::vector<int>& text) const;

 private:
  class Weights;
  const Weights* weights_;
};

}  // namespace cineloom
