#pragma once

#include <span>
#include <string>
#include <vector>

#include "agents/model_outline.h"

namespace cineloom::consult {

// What the model made of some excerpts, once code has checked it against them.
struct FootageReading {
  // Where readings of one stage differ, the earlier of these stands.
  enum class Verdict { kFound, kOtherwise, kCannotTell, kNotHere };

  Verdict verdict = Verdict::kNotHere;
  // In the model's words.
  std::string finding;
  // If it is found: the passages, and the rows of each.
  std::vector<Passage> passages;
  std::vector<Pages> pages;
  // One of them reaches the edge of its excerpt, and may go on beyond it.
  bool truncated = false;
  // Otherwise: where the nearest thing is, if anything is near.
  std::string nearest;
};

// What a film's archive cannot know, with the remedy.
struct Blindness {
  std::string fact;
  std::string remedy;
};

std::vector<Blindness> BlindnessOf(const FilmIndex& film);

// Throws Error, with the remedy, if the films have nothing that a model could read.
void RequireText(const std::vector<const FilmIndex*>& films, const std::string& what);

// The level of shots. The casts of the excerpts' films get `cast_tokens` beyond them.
FootageReading ReadFootage(const Quest& quest, std::vector<Pages> excerpts,
                           std::span<const Passage> used, int cast_tokens);

}  // namespace cineloom::consult
