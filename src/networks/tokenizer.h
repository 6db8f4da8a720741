#pragma once

#include <string_view>
#include <vector>

namespace sentencepiece {
class SentencePieceProcessor;
}

namespace cineloom {

class Model;

// Turns text into the ids that a model of text was trained on, with the SentencePiece vocabulary
// that is its companion. Any number of threads may use it.
class Tokenizer {
 public:
  // A process loads each vocabulary once, and keeps it. Throws Error(kUsage) if the file is none.
  explicit Tokenizer(const Model& model);

  // At most Model.tokens, with the marks and padding that the model expects.
  std::vector<int> Ids(std::string_view text) const;

 private:
  const sentencepiece::SentencePieceProcessor* pieces_;
  size_t limit_;
};

}  // namespace cineloom
