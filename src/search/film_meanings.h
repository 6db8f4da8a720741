#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/checkpoint.h"
#include "search/encoders.h"
#include "search/vector_table.h"

namespace cineloom {

// Embeddings that are found by what they are of.
class EmbeddedTexts {
 public:
  explicit EmbeddedTexts(search::VectorTable table);

  // -1 if it is not there.
  int RowOf(std::string_view text) const;
  // The dot product with every row.
  std::vector<float> Compare(std::span<const float> embedding) const;

 private:
  search::VectorTable table_;
  std::unordered_map<search::Key, int> rows_;
};

struct FilmMeanings {
  // Lines, descriptions and summaries.
  EmbeddedTexts texts;
  // Their PlainWords.
  EmbeddedTexts words;
};

// From the archive's index, making what that lacks. Needs the encoders of text.
FilmMeanings LoadMeanings(const std::filesystem::path& archive, const Encoders& encoders,
                          const Checkpoint& checkpoint);

}  // namespace cineloom
