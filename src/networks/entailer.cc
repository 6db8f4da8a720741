#include "networks/entailer.h"

#include <algorithm>
#include <cmath>

namespace cineloom {

Entailer::Entailer(const Model& model)
    : network_(model, Bert::Head::kClassifier), tokenizer_(model) {}

Entailment Entailer::Judge(std::string_view premise, std::string_view hypothesis) const {
  const Bert::Logits logits = network_.Classify(tokenizer_.PairIds(premise, hypothesis));
  const double most = std::ranges::max(logits);
  double sum = 0;
  for (const float logit : logits) sum += std::exp(logit - most);
  const auto share = [&](float logit) { return static_cast<float>(logit - most - std::log(sum)); };
  return {share(logits[0]), share(logits[1]), share(logits[2])};
}

}  // namespace cineloom
