#include "search/film_meanings.h"

#include <utility>

#include "search/film_indexer.h"

namespace cineloom {

EmbeddedTexts::EmbeddedTexts(search::VectorTable table) : table_(std::move(table)) {
  for (int row = 0; const search::Key key : table_.keys) rows_.emplace(key, row++);
}

int EmbeddedTexts::RowOf(std::string_view text) const {
  const auto found = rows_.find(search::KeyOf(text));
  return found == rows_.end() ? -1 : found->second;
}

std::vector<float> EmbeddedTexts::Compare(std::span<const float> embedding) const {
  std::vector<float> products(table_.keys.size());
  table_.Compare(search::Probe(embedding), 0, products);
  return products;
}

FilmMeanings LoadMeanings(const std::filesystem::path& archive, const Encoders& encoders,
                          const Checkpoint& checkpoint) {
  // Archives that cannot be written to are only slower.
  const search::FilmIndexer indexer(archive, {{}, 1, [](const std::string& /*cause*/) {}});
  const search::FilmText film = indexer.Text();
  return {EmbeddedTexts(indexer.Meanings(film, encoders.text, checkpoint)),
          EmbeddedTexts(indexer.Words(film, encoders.word, checkpoint))};
}

}  // namespace cineloom
