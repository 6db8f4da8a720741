#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "search/film_text.h"

namespace cineloom::search {

// The entries in which a phrase begins and ends. They differ if it runs on into later lines.
struct PhrasePlace {
  uint32_t first = 0;
  uint32_t last = 0;
};

// Where the film has all of `phrases`, of which there is at least one. Ordered, and one to an
// entry.
std::vector<PhrasePlace> FindPhrases(const FilmText& film,
                                     const std::vector<std::vector<Key>>& phrases);

// The share of the pairs of neighbours in `words` that are neighbours in the entry too.
float SharedOrder(const FilmText& film, uint32_t entry, std::span<const Key> words);

}  // namespace cineloom::search
