#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "search/corpus_index.h"
#include "search/ranking.h"
#include "search/searcher.h"

namespace cineloom::search {

// The films that a Searcher may search, numbered by their places among the corpus's ids. Those that
// the corpus index speaks for are loaded when first needed, and the others at once. For any number
// of threads.
class Library {
 public:
  // `index` may be null. `encoders` must outlive this.
  Library(const ArchiveCorpus& corpus, std::shared_ptr<const CorpusIndex> index,
          const Encoders& encoders, SearchOptions options);

  const CorpusIndex& index() const { return *index_; }
  bool IsIndexed(size_t film) const { return indexed_[film]; }
  const std::string& IdOf(size_t film) const { return ids_[film]; }
  // The names and aliases of all characters.
  const std::unordered_set<Key>& names() const { return names_; }

  // Those with one of `names` as their id, or else as their title or series; all if there are no
  // names. Sorted. Throws Error(kUsage) for a name that no film has.
  std::vector<size_t> Select(std::span<const std::string> names) const;
  // Whether one of `films`, which are sorted, has such a character.
  bool Casts(std::span<const size_t> films, Key name) const;

  // Ordered by id, and without those that cannot be read.
  std::vector<const IndexedFilm*> Load(std::vector<size_t> films) const;

  size_t loaded() const;
  std::vector<std::string> failures() const;
  std::string unsaved() const;

 private:
  bool CanStandIn(size_t film) const;
  void AddIndexedNames();
  std::optional<size_t> NumberOf(const std::string& id) const;
  std::vector<size_t> Labelled(Key name, Label::Role role) const;
  void LoadNow(std::span<const size_t> films) const;

  std::filesystem::path folder_;
  std::vector<std::string> ids_;
  std::shared_ptr<const CorpusIndex> index_;
  const Encoders& encoders_;
  SearchOptions options_;
  std::vector<bool> indexed_;
  // The others that can be searched, which are loaded and never change.
  std::vector<size_t> unindexed_;
  std::vector<size_t> all_;
  std::unordered_set<Key> names_;

  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<const IndexedFilm>> films_;
  mutable std::vector<bool> tried_;
  mutable std::vector<std::string> failures_;
  mutable std::string unsaved_;
};

}  // namespace cineloom::search
