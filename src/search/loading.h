#pragma once

#include <filesystem>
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

// Loads those of `ids`, which are sorted, that the options' films name.
LoadedCorpus LoadCorpus(const std::filesystem::path& archives, std::vector<std::string> ids,
                        const Encoders& encoders, const SearchOptions& options);

// Whether `title`, a KeyOfName, is that of the film's id, its title or its series.
bool HasTitle(const IndexedFilm& film, Key title);

// Throws Error(kUsage).
[[noreturn]] void FailToFindFilm(const std::string& name);

}  // namespace cineloom::search
