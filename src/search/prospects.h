#pragma once

#include <bitset>
#include <vector>

#include "search/corpus_index.h"
#include "search/ranking.h"

namespace cineloom::search {

struct Prospect {
  size_t film = 0;
  // None of its entries that were scored can do better.
  float most = 0;
};

// One question, put to the corpus index. Failures throw UnusableIndex.
class Prospector {
 public:
  enum class Reach {
    // Meanings and pictures are compared only in the lists whose centres are nearest the query, and
    // in those of the items that have most of its words.
    kNear,
    kAll,
  };

  // `films` are those to search, sorted. The first two arguments must outlive this.
  Prospector(const CorpusIndex& index, const Question& question, std::span<const size_t> films);

  const WordCounts& counts() const { return counts_; }

  // The films that may have a hit, best first.
  std::vector<Prospect> Find(const Scoring& scoring, Reach reach) const;

 private:
  using Films = std::bitset<kMostFilmsInSegment>;

  // What a segment has of the question's words.
  struct Words {
    const CorpusIndex::Part* part = nullptr;
    // Those that are searched, and have every word of the phrases.
    Films films;
    // For each term.
    std::vector<std::vector<Mention>> mentions;
    // The items that feature the character.
    std::vector<Mention> featuring;
  };

  class Tally;

  Words ReadWords(const CorpusIndex::Part& part, const Films& films);

  const CorpusIndex& index_;
  const Question& question_;
  std::vector<Words> words_;
  WordCounts counts_;
};

}  // namespace cineloom::search
