#pragma once

#include <cstdint>
#include <optional>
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

// How common a query's terms are.
struct WordCounts {
  int64_t entries = 0;
  // For each term, the entries that have it.
  std::vector<int64_t> uses;

  void Add(const FilmText& film, const QueryTerms& query);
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
  // Of all the films that are searched, where `films` are only some of them.
  std::optional<WordCounts> counts;
};

struct WordScore {
  float bm25 = 0;
  float coverage = 0;
};

// What is known of how an entry meets a question.
struct Signs {
  WordScore words;
  // Cosines.
  float meaning = 0;
  float picture = 0;
};

// The arithmetic of one question's scores.
class Scoring {
 public:
  // What having all the words in the query's order adds to Score.
  static constexpr float kOrderWeight = 0.3F;

  explicit Scoring(const Question& question);

  // For an entry in which the question's term of that number has this Posting::weight.
  void AddTerm(size_t term, uint32_t weight, WordScore& score) const;
  float Score(const Signs& signs) const;
  // Whether the entry is found at all.
  bool Suffices(const Signs& signs) const;

 private:
  std::vector<WordScore> weights_;
  float enough_coverage_;
  float per_meaning_;
  float per_picture_;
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
