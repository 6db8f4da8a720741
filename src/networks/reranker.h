#pragma once

#include <string_view>

#include "networks/bert.h"
#include "networks/tokenizer.h"

namespace cineloom {

class Model;

// Runs a model of the role reranking. Any number of threads may use it.
class Reranker {
 public:
  // Throws Error(kUsage) if the files are not such a model.
  explicit Reranker(const Model& model);

  // The logit that `passage` answers `query`. What is beyond the model's limit is left off the end
  // of the longer.
  float Score(std::string_view query, std::string_view passage) const;

 private:
  Bert network_;
  Tokenizer tokenizer_;
};

}  // namespace cineloom
