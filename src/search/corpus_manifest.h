#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "memory/archive_corpus.h"
#include "search/block_file.h"
#include "search/film_text.h"

// What the corpus index was made from, and which files it has; docs/corpus-index.md gives the
// format.

namespace cineloom::search {

inline constexpr int kCorpusFormatVersion = 1;

// Embeddings of texts and of key frames are clustered apart. These index arrays.
inline constexpr size_t kMeaningSpace = 0;
inline constexpr size_t kPictureSpace = 1;
inline constexpr std::array kSpaces{kMeaningSpace, kPictureSpace};

template <typename T>
using PerSpace = std::array<T, kSpaces.size()>;

struct FilmRow {
  ArchiveStamp stamp;
  // Of Manifest::letters.
  Range id;
  // 0 for a film that is no episode.
  Key series = 0;
  // Its place there is its place among the segment's films, by id.
  int64_t segment = 0;
  // -1 if its archive could not be read.
  int64_t entries = -1;
  // -1 if its own index had none from the space's model.
  PerSpace<int64_t> vectors = {-1, -1};
  // 1 if the centres were trained on it.
  PerSpace<int32_t> trained = {};
};

struct Manifest {
  // RecipeOfIndex, when it was made.
  std::string recipe;
  // The key of what made the planner's labels.
  std::string naming;
  // Encoders' keys; empty for a space that is not used.
  PerSpace<std::string> models;
  PerSpace<BlockFileName> centres;
  std::vector<BlockFileName> segments;
  // Ordered by id.
  std::vector<FilmRow> films;
  std::string letters;

  std::string_view IdOf(const FilmRow& film) const {
    return std::string_view(letters).substr(film.id.begin, film.id.size());
  }
  // For each segment, its rows of `films`.
  std::vector<std::vector<size_t>> Members() const;

  template <typename Self, typename Visit>
  static void VisitColumns(Self& self, const Visit& visit) {
    visit(self.recipe, self.naming, self.models[kMeaningSpace], self.models[kPictureSpace],
          self.centres, self.segments, self.films, self.letters);
  }
};

std::filesystem::path CorpusIndexFolder(const std::filesystem::path& archives);
std::filesystem::path ManifestPath(const std::filesystem::path& archives);

// Differs between releases that would index the same archives otherwise.
std::string RecipeOfIndex();

// Nothing if it is missing, damaged or of another recipe. Throws Error(kNewerFormat).
std::optional<Manifest> ReadManifest(const std::filesystem::path& archives);

// Publishes it, and then removes the files that it does not name.
void WriteManifest(const std::filesystem::path& archives, const Manifest& manifest);

}  // namespace cineloom::search
