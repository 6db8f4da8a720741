#pragma once

#include <string_view>

#include "networks/bert.h"
#include "networks/byte_pairs.h"

namespace cineloom {

class Model;

// Natural logarithms of probabilities.
struct Entailment {
  float contradiction;
  float entailment;
  float neutral;
};

// Runs a model of the role entailment. Any number of threads may use it.
class Entailer {
 public:
  // Throws Error(kUsage) if the files are not such a model.
  explicit Entailer(const Model& model);

  // Whether `hypothesis` follows from `premise`. What is beyond the model's limit is left off the
  // end of the premise first.
  Entailment Judge(std::string_view premise, std::string_view hypothesis) const;

 private:
  Bert network_;
  BytePairTokenizer tokenizer_;
};

}  // namespace cineloom
