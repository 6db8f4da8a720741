#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "search/encoders.h"
#include "search/hit.h"

namespace cineloom {

class ArchiveCorpus;
namespace search {
class CorpusIndex;
}

// NOLINTBEGIN(readability-redundant-member-init): with them, GCC lets callers leave members out.
struct SearchOptions {
  // Only these are loaded: ids, titles or series. Empty for all.
  std::vector<std::string> films = {};
  // For embedding what the index lacks.
  int threads = 1;
  // Keeps the indexes of folders that cannot be written; may be empty.
  std::filesystem::path spare_folder = {};
  // Called often while a missing part of the index is made, with the share of that task that is
  // done; by searches too, one at a time. It may throw Error(kStopped).
  std::function<void(std::string_view task, double share)> progress = {};
  // False loads every film, whatever the corpus index holds.
  bool shortlists = true;
};

struct SearchQuery {
  // What stands in quotation marks must be there word for word.
  std::string text;
  int limit = 10;
  // Each of these is empty for all.
  std::vector<std::string> films = {};
  std::vector<HitKind> kinds = {};
  // A name or alias of somebody who speaks the line, or features in what else is found.
  std::string character = {};
  // Every entry is scored. Otherwise the corpus index may pass over some of the best hits, but only
  // if it finds as many as are asked for.
  bool exact = false;
  // Above 0, only the best hit of each of so many films need be right.
  int most_films = 0;
};
// NOLINTEND(readability-redundant-member-init)

// A folder of archives, for searching by words, meaning and picture. Of the films in the corpus
// index it loads only those that a search needs. Any number of threads may search at once.
class Searcher {
 public:
  // Makes what the index lacks. Without encoders it searches by words alone. Throws Error(kUsage)
  // for an unknown film or an unusable model.
  Searcher(const std::filesystem::path& archives, Encoders encoders,
           const SearchOptions& options = {});
  // With the corpus index that the caller has opened, which may be null.
  Searcher(const ArchiveCorpus& corpus, std::shared_ptr<const search::CorpusIndex> index,
           Encoders encoders, const SearchOptions& options);
  ~Searcher();

  std::vector<std::string> FilmIds() const;
  // Why archives, or their pictures, are left out.
  std::vector<std::string> failures() const;
  // Why the index could not be stored, and will have to be made again; empty if it could.
  std::string unsaved() const;
  // How many films have been loaded so far.
  size_t loaded() const;
  // What to do if the corpus index lacks so many films that searching is slow; else empty.
  const std::string& advice() const;

  // Best first, with one hit for each moment; empty if nothing has enough evidence. Throws
  // Error(kUsage) for an unknown film or character.
  std::vector<SearchHit> Search(const SearchQuery& query) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cineloom
