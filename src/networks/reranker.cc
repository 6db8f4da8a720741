#include "networks/reranker.h"

namespace cineloom {

Reranker::Reranker(const Model& model)
    : network_(model, Bert::Head::kClassifier), tokenizer_(model) {}

float Reranker::Score(std::string_view query, std::string_view passage) const {
  return network_.Classify(tokenizer_.PairIds(query, passage));
}

}  // namespace cineloom
