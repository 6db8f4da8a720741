#pragma once

#include <optional>
#include <vector>

#include "agents/film_index.h"
#include "search/film_meanings.h"

namespace cineloom {

// A line or a description.
struct Beat {
  int entry = 0;
  Span span;
  // In seconds.
  float start = 0;
  float end = 0;
  int scene = 0;
  bool seen = false;
  // Somebody else spoke before it.
  bool starts_turn = true;
  // Characters: who speaks it or is a subject of its sentences; who takes any part; who is named.
  std::vector<int> actors;
  std::vector<int> involved;
  std::vector<int> named;
  // Rows of the film's meanings.
  int text_row = -1;
  std::vector<int> word_rows;
};

// A film as a run of beats, in which a described moment is a stretch. Never changes once built.
class Beats {
 public:
  Beats(const FilmIndex& film, std::optional<FilmMeanings> meanings);

  const FilmIndex& film() const { return film_; }
  // Ordered by start.
  const std::vector<Beat>& all() const { return beats_; }
  int size() const { return static_cast<int>(beats_.size()); }
  // Null without a model of text.
  const FilmMeanings* meanings() const { return meanings_ ? &*meanings_ : nullptr; }
  // The share of its beats' time that is talk.
  float talk() const { return talk_; }

  // The entry's own beat, or for a translation or an appearance, the one at its time.
  int BeatOf(int entry) const;

 private:
  Beat MakeBeat(int entry) const;

  const FilmIndex& film_;
  std::optional<FilmMeanings> meanings_;
  std::vector<Beat> beats_;
  float talk_ = 0;
};

}  // namespace cineloom
