#include "search/vector_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "compute/byte_dots.h"

namespace cineloom::search {
namespace {

constexpr float kProbeUnit = 1.0F / 16384;

void CheckLength(size_t found, size_t expected) {
  if (found == expected) return;
  throw Error(ErrorKind::kUsage,
              fmt::format("cannot compare embeddings of {} and {} values; use the two halves of "
                          "one image-text model",
                          found, expected));
}

}  // namespace

Probe::Probe(std::span<const float> embedding) {
  for (const float value : embedding)
    values_.push_back(static_cast<int16_t>(std::lround(value / kProbeUnit)));
}

void VectorTable::Add(Key key, std::span<const float> embedding) {
  if (!keys.empty()) CheckLength(embedding.size(), dimensions());
  float largest = 0;
  for (const float value : embedding) largest = std::max(largest, std::abs(value));
  const float scale = largest / INT8_MAX;
  keys.push_back(key);
  scales.push_back(scale);
  for (const float value : embedding)
    values.push_back(static_cast<int8_t>(scale > 0 ? std::lround(value / scale) : 0));
}

void VectorTable::Copy(const VectorTable& other, size_t row) {
  const auto bytes = std::span(other.values).subspan(row * other.dimensions(), other.dimensions());
  keys.push_back(other.keys[row]);
  scales.push_back(other.scales[row]);
  values.insert(values.end(), bytes.begin(), bytes.end());
}

std::vector<float> VectorTable::Embedding(size_t row) const {
  std::vector<float> embedding(dimensions());
  for (size_t i = 0; i < embedding.size(); ++i)
    embedding[i] = scales[row] * static_cast<float>(values[row * embedding.size() + i]);
  return embedding;
}

void VectorTable::Compare(const Probe& probe, size_t first, std::span<float> similarities) const {
  if (similarities.empty()) return;
  const size_t length = dimensions();
  CheckLength(probe.values().size(), length);
  std::array<int32_t, 512> dots{};
  for (size_t done = 0; done < similarities.size(); done += dots.size()) {
    const size_t count = std::min(dots.size(), similarities.size() - done);
    ByteDots(probe.values(), std::span(values).subspan((first + done) * length),
             std::span(dots).first(count));
    for (size_t i = 0; i < count; ++i)
      similarities[done + i] = static_cast<float>(dots[i]) * scales[first + done + i] * kProbeUnit;
  }
}

}  // namespace cineloom::search
