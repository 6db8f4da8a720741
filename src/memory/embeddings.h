#pragma once

#include <span>
#include <vector>

// Comparing and grouping embeddings, whatever they are of.

namespace cineloom {

using Embedding = std::vector<float>;
using EmbeddingView = std::span<const float>;

// The dot product; -1 if either is missing.
float Similarity(EmbeddingView a, EmbeddingView b);

// Adds `weight` times `embedding` to `sum`, which may start empty.
void Accumulate(EmbeddingView embedding, float weight, Embedding& sum);

// With length 1.
Embedding Normalised(Embedding sum);

// Finds the best of several candidates, each of which may be offered many times.
class BestMatch {
 public:
  static constexpr float kLeastLead = 0.05F;

  void Offer(int candidate, float similarity);

  // -1 unless the best reaches `threshold` and is clearly ahead of the next.
  int Sure(float threshold) const;

 private:
  int best_ = -1;
  float first_ = -1;
  float second_ = -1;
};

struct ClusterItem {
  EmbeddingView embedding;
  float weight = 1;
  // Items with different labels are never joined; -1 is none.
  int label = -1;
};

// Joins groups for as long as the weighted mean similarity between their items reaches `threshold`.
// Gives the items of each group, in the order of their first items.
std::vector<std::vector<int>> Cluster(std::span<const ClusterItem> items, float threshold);

}  // namespace cineloom
