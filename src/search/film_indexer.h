#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/checkpoint.h"
#include "search/encoders.h"
#include "search/film_text.h"
#include "search/index_store.h"
#include "search/vector_table.h"

namespace cineloom::search {

// Raise it when FilmText or what fills it changes.
inline constexpr int kIndexVersion = 1;

// Gives the parts of one archive's index: from their files if those are up to date, or else made
// and stored. The archive is opened only to make something.
class FilmIndexer {
 public:
  struct Options {
    // Takes the film's folder when the one beside the archives cannot be written; may be empty.
    std::filesystem::path spare_folder;
    int threads = 1;
    // Told why a part could not be stored. Without it, that is an error.
    std::function<void(const std::string&)> on_unsaved;
  };

  FilmIndexer(std::filesystem::path archive, Options options);

  bool HasText() const;
  bool HasVectors(const Encoder& encoder) const;
  // What the model of that key has made of the archive as it is now; nothing is embedded.
  std::optional<VectorTable> StoredVectors(const std::string& model) const;

  // These throw Error if the archive cannot be read.
  FilmText Text() const;
  // A row for each of the film's text_keys, and for each of its frame_keys.
  VectorTable Meanings(const FilmText& film, const Encoder& encoder,
                       const Checkpoint& checkpoint) const;
  // A row for each of the PlainWords of those texts.
  VectorTable Words(const FilmText& film, const Encoder& encoder,
                    const Checkpoint& checkpoint) const;
  VectorTable Pictures(const FilmText& film, const Encoder& encoder,
                       const Checkpoint& checkpoint) const;

 private:
  VectorTable Vectors(const std::vector<Key>& keys, const Encoder& encoder,
                      const std::function<std::string(size_t row)>& input_of,
                      const Checkpoint& checkpoint) const;

  template <typename Table>
  void Save(const std::string& name, const std::string& stamp, const Table& table) const;

  std::filesystem::path archive_;
  Options options_;
  IndexStore store_;
  std::string stamp_;
};

}  // namespace cineloom::search
