#include "memory/embeddings.h"

#include <algorithm>
#include <utility>

#include "compute/vectors.h"

namespace cineloom {
namespace {

// The mean similarity between two groups' items is the dot product of their means, so no table of
// pairs is kept.
struct Group {
  Embedding sum;
  float weight = 0;
  int label = -1;
  std::vector<int> items;
  bool open = true;
};

float Linkage(const Group& a, const Group& b) {
  if (a.label >= 0 && b.label >= 0 && a.label != b.label) return -1;
  return Similarity(a.sum, b.sum) / (a.weight * b.weight);
}

void Join(Group& from, Group& into) {
  Accumulate(from.sum, 1, into.sum);
  into.weight += from.weight;
  into.label = std::max(into.label, from.label);
  into.items.insert(into.items.end(), from.items.begin(), from.items.end());
  from = {.sum = {}, .items = {}, .open = false};
}

// The open group nearest to `one` that reaches the threshold, or -1. `previous` wins a tie, so that
// a chain of nearest neighbours always ends.
int Nearest(const std::vector<Group>& groups, int one, int previous, float threshold) {
  int nearest = previous;
  float best = previous >= 0 ? Linkage(groups[one], groups[previous]) : threshold;
  for (int other = 0; other < std::ssize(groups); ++other) {
    if (other == one || !groups[other].open) continue;
    if (const float linkage = Linkage(groups[one], groups[other]); linkage > best)
      std::tie(best, nearest) = std::pair(linkage, other);
  }
  return nearest;
}

}  // namespace

float Similarity(EmbeddingView a, EmbeddingView b) {
  return a.empty() || a.size() != b.size() ? -1 : Dot(a, b);
}

void Accumulate(EmbeddingView embedding, float weight, Embedding& sum) {
  sum.resize(std::max(sum.size(), embedding.size()));
  for (size_t i = 0; i < embedding.size(); ++i) sum[i] += weight * embedding[i];
}

Embedding Normalised(Embedding sum) {
  Normalise(sum);
  return sum;
}

void BestMatch::Offer(int candidate, float similarity) {
  if (candidate == best_) {
    first_ = std::max(first_, similarity);
  } else if (similarity > first_) {
    second_ = std::exchange(first_, similarity);
    best_ = candidate;
  } else {
    second_ = std::max(second_, similarity);
  }
}

int BestMatch::Sure(float threshold) const {
  return first_ >= threshold && first_ - second_ >= kLeastLead ? best_ : -1;
}

std::vector<std::vector<int>> Cluster(std::span<const ClusterItem> items, float threshold) {
  std::vector<Group> groups(items.size());
  for (int i = 0; i < std::ssize(items); ++i) {
    groups[i] = {{}, items[i].weight, items[i].label, {i}};
    Accumulate(items[i].embedding, items[i].weight, groups[i].sum);
  }
  std::vector<int> chain;
  for (int start = 0; start < std::ssize(groups);) {
    if (!groups[start].open) {
      ++start;
      continue;
    }
    if (chain.empty()) chain.push_back(start);
    const int last = chain.back();
    const int previous = chain.size() > 1 ? chain[chain.size() - 2] : -1;
    const int nearest = Nearest(groups, last, previous, threshold);
    if (nearest < 0) {
      groups[last].open = false;
      chain.pop_back();
    } else if (const auto earlier = std::ranges::find(chain, nearest); earlier != chain.end()) {
      // Further back than `previous` only through rounding.
      Join(groups[std::max(last, nearest)], groups[std::min(last, nearest)]);
      chain.erase(earlier, chain.end());
    } else {
      chain.push_back(nearest);
    }
  }
  std::vector<std::vector<int>> clusters;
  for (Group& group : groups) {
    std::ranges::sort(group.items);
    if (!group.items.empty()) clusters.push_back(std::move(group.items));
  }
  return clusters;
}

}  // namespace cineloom
