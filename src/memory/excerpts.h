#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace cineloom {

class Memory;
struct Evidence;

// A line or a note, as a summary quotes it.
struct Excerpt {
  // Stored text, as in memory/name_tokens.h.
  std::string text;
  int64_t ticks = 0;
  // -1 for a note, and where nobody knows.
  int speaker = -1;
  // How well it stands for the stretch that it is from.
  double weight = 0;
};

// Weighs lines and notes by their words: a word counts if a stretch repeats it, and the rest of the
// film seldom has it. `memory` must outlive this.
class Excerpter {
 public:
  explicit Excerpter(const Memory& memory);

  std::vector<Excerpt> Of(const Evidence& stretch) const;

 private:
  const Memory& memory_;
  // The words of each line and note, by number.
  std::vector<std::vector<int>> line_words_;
  std::vector<std::vector<int>> cue_words_;
  std::vector<double> rarity_;
};

// The weightiest that fit in about `bytes`, in the film's order; at least one, if there is any.
std::string QuoteBest(std::vector<Excerpt> excerpts, size_t bytes);

}  // namespace cineloom
