#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "agents/film_index.h"

namespace cineloom {

// Where in a film a cut could break a word. Archives keep no times of single words, so a run of
// speech counts as unbreakable: from pause to pause where voice activity was heard, and otherwise a
// whole line.
class SpeechMap {
 public:
  // `heard` is as Corpus::SpeechTicks gives it.
  SpeechMap(const FilmIndex& film, const std::vector<std::pair<int64_t, int64_t>>& heard);

  bool Breaks(int64_t ticks) const;

  // The runs that overlap `span`.
  std::vector<Span> RunsIn(Span span) const;

 private:
  struct Run {
    Span span;
    // Its times come from the sound, not from subtitles.
    bool heard = false;
  };

  std::vector<Run>::const_iterator FirstThatMayReach(int64_t ticks) const;

  const FilmIndex& film_;
  // Ordered by start.
  std::vector<Run> runs_;
  int64_t longest_ = 0;
};

}  // namespace cineloom
