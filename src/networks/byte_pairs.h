#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace cineloom {

class Model;

// RoBERTa's byte-level BPE, from the tokenizer.json that is a model's companion. Any number of
// threads may use it.
class BytePairTokenizer {
 public:
  // A process loads each vocabulary once, and keeps it. Throws Error(kUsage) if the file is none.
  explicit BytePairTokenizer(const Model& model);

  // Two texts with the marks around them, in at most Model.tokens ids. The first is cut first.
  // Invalid UTF-8 reads as U+FFFD, and a mark that a text spells out is only text.
  std::vector<int> PairIds(std::string_view first, std::string_view second) const;

 private:
  class Vocabulary;
  const Vocabulary* vocabulary_;
  size_t limit_;
};

}  // namespace cineloom
