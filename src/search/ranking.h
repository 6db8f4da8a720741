#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "search/film_text.h"
#include "search/query_terms.h"
#include "search/vector_table.h"

namespace cineloom::search {

// One film, loaded. A table is empty without its model.
struct IndexedFilm {
  std::string id;
  FilmText text;
  VectorTable meanings;
  VectorTable pictures;
};

struct Likeness {
  Probe probe;
  float threshold = 1;
};

// A query, ready to be answered.
struct Question {
  QueryTerms words;
  Likeness meaning;
  Likeness picture;
  std::vector<const IndexedFilm*> films;
  std::vector<HitKind> kinds;
  // The name of a character that entries must feature; 0 for any.
  Key character = 0;
};

struct Match {
  float score = 0;
  // Of Question::films.
  uint32_t film = 0;
  uint32_t entry = 0;
  // Later than `entry` if a phrase runs on.
  uint32_t last_entry = 0;
  // Cosines.
  float meaning = 0;
  float picture = 0;
};

// The best `count` of the entries that have enough evidence, best first. Every entry is scored.
std::vector<Match> Rank(const Question& question, size_t count);

}  // namespace cineloom::search
