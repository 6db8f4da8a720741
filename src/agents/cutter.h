#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "agents/brief.h"
#include "agents/passage.h"
#include "agents/speech_map.h"
#include "base/time.h"

namespace cineloom {

class Corpus;

// Brings passages to a length, and knows where their films can be cut. Serves one plan.
class Cutter {
 public:
  explicit Cutter(const Corpus& corpus) : corpus_(corpus) {}

  // Trims or widens the passages, and drops some of a stage's if there is no time for them all.
  // Returns a warning if it dropped any. Throws if a maximum cannot be kept.
  std::vector<std::string> Fit(const Length& length, std::vector<Passage>& passages);

  int64_t Snap(const FilmIndex& film, int64_t ticks, Rounding rounding = Rounding::kNearest);
  // To the nearest frames, and never empty.
  Span Snap(const FilmIndex& film, Span span);

  const SpeechMap& SpeechOf(const FilmIndex& film);

 private:
  // Makes the passage last `seconds`, or with Rounding::kDown no more than that.
  void Resize(Passage& passage, double seconds, Rounding rounding);

  const Corpus& corpus_;
  // The frame times of each film, followed by its duration.
  std::map<const FilmIndex*, std::vector<int64_t>> boundaries_;
  std::map<const FilmIndex*, SpeechMap> speech_;
};

}  // namespace cineloom
