#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "search/ranking.h"
#include "search/searcher.h"

namespace cineloom::search {

struct LoadedCorpus {
  // Ordered by id.
  std::vector<IndexedFilm> films;
  std::vector<std::string> failures;
  std::string unsaved;
};

LoadedCorpus LoadCorpus(const std::filesystem::path& archives, const Encoders& encoders,
                        const SearchOptions& options);

// Those with one of `names` as their id, or else as their title or series; all if there are no
// names. Throws Error(kUsage) for a name that no film has.
std::vector<const IndexedFilm*> SelectFilms(std::span<const IndexedFilm> films,
                                            std::span<const std::string> names);

}  // namespace cineloom::search
