#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "agents/film_index.h"
#include "search/searcher.h"

namespace cineloom {
class Catalogue;
}

namespace cineloom::consult {

// A place that a search suggests. It proves nothing.
struct Lead {
  const FilmIndex* film = nullptr;
  int64_t ticks = 0;
  // What matched there; empty if it was the summary of the event that starts there.
  std::string text;
};

// The catalogue's search, for words that nobody vouches for; empty if it has none.
std::vector<SearchHit> SearchLoosely(const Catalogue& catalogue, SearchQuery query);

// Where the films have these words in this order, if that is at most `most` times.
std::vector<Lead> FindVerbatim(const std::string& words, const std::vector<const FilmIndex*>& films,
                               size_t most);

// Up to `each` for every query, taken in turn, so that the best of each come first.
std::vector<Lead> FindLeads(const Catalogue& catalogue, const std::vector<std::string>& queries,
                            const std::vector<const FilmIndex*>& films, int each, bool with_events);

// At most `most` of the films, in their own order. Those with the best leads are kept.
std::vector<const FilmIndex*> MostPromising(const std::vector<const FilmIndex*>& films,
                                            const std::vector<Lead>& leads, size_t most);

// The numbers below `count`, in an order of which every beginning is evenly spread.
std::vector<size_t> SpreadOrder(size_t count);

}  // namespace cineloom::consult
