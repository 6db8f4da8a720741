#pragma once

#include <memory>
#include <string>
#include <vector>

#include "search/corpus_manifest.h"
#include "search/segment.h"

namespace cineloom::search {

// The corpus index, opened for reading. It speaks only for the archives that are as it found them,
// and numbers films by their places among the corpus's ids. For any number of threads.
class CorpusIndex {
 public:
  // Up to so many films are loaded and searched whole, which is as quick and misses nothing.
  static constexpr size_t kMostFilmsWithout = 32;

  struct Part {
    Segment segment;
    // For each of the segment's films, its number; -1 if it has changed or gone.
    std::vector<int> films;
  };

  struct Bearer {
    size_t film = 0;
    Label::Role role = Label::Role::kTitle;
  };

  // Null if the corpus is small, or has no index that can be used. Opens no archive.
  static std::shared_ptr<const CorpusIndex> Open(const ArchiveCorpus& corpus);

  CorpusIndex(const ArchiveCorpus& corpus, Manifest manifest);

  // Null if the index cannot speak for the film.
  const FilmRow* RowOf(size_t film) const { return rows_[film]; }
  const Manifest& manifest() const { return manifest_; }
  const std::vector<Part>& parts() const { return parts_; }
  const VectorTable& centres(size_t space) const { return centres_[space]; }

  std::vector<Bearer> BearersOf(Key name) const;

 private:
  Manifest manifest_;
  std::vector<const FilmRow*> rows_;
  std::vector<Part> parts_;
  PerSpace<VectorTable> centres_;
};

// Empty for no file. Throws UnusableIndex.
VectorTable ReadCentres(const std::filesystem::path& archives, const BlockFileName& name);

}  // namespace cineloom::search
