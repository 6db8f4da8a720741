#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "search/terms.h"

namespace cineloom::search {

// A query's embedding, ready to meet tables. It is no longer than 1.
class Probe {
 public:
  Probe() = default;
  explicit Probe(std::span<const float> embedding);

  bool empty() const { return values_.empty(); }
  std::span<const int16_t> values() const { return values_; }

 private:
  std::vector<int16_t> values_;
};

// Embeddings at one byte a value, which moves a cosine by about 0.001 and makes a search read a
// quarter as much.
struct VectorTable {
  // What each row is the embedding of.
  std::vector<Key> keys;
  std::vector<float> scales;
  std::vector<int8_t> values;

  size_t dimensions() const { return keys.empty() ? 0 : values.size() / keys.size(); }

  void Add(Key key, std::span<const float> embedding);
  void Copy(const VectorTable& other, size_t row);
  std::vector<float> Embedding(size_t row) const;

  // The probe's dot product with each of the rows from `first` on.
  void Compare(const Probe& probe, size_t first, std::span<float> similarities) const;

  template <typename Self, typename Visit>
  static void VisitColumns(Self& self, const Visit& visit) {
    visit(self.keys, self.scales, self.values);
  }
};

}  // namespace cineloom::search
