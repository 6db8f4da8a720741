#pragma once

#include <span>
#include <string>
#include <vector>

#include "agents/brief.h"
#include "agents/film_index.h"
#include "agents/history.h"
#include "agents/names.h"
#include "agents/passage.h"

namespace cineloom {

// Where a stage may be looked for.
struct Scope {
  // Of equal matches, that in the earlier film wins.
  std::vector<const FilmIndex*> films;
  // The user chose these films; they are not merely all that there are.
  bool chosen = false;
  const Names* names = nullptr;
  // Footage to pass over where there is a choice: that of earlier stages, and that to be left out.
  std::span<const Passage> used;
  std::span<const Passage> excluded;
  // What is found will be left out, so a loose match would do harm.
  bool excluding = false;
};

// The footage for a stage, or else what is missing.
struct Grounding {
  // In playing order.
  std::vector<Passage> passages;
  // Empty unless the stage cannot be shown.
  std::string missing;
  std::vector<std::string> warnings;
  // Where it was found to be missing.
  Level level = Level::kShots;
};

// For a request that has a position.
Grounding GroundByPosition(const Request& request, const Scope& scope);

// Throws Error if the films' text cannot tell whether they hold what is asked for.
Grounding GroundByWords(const Stage& stage, const Scope& scope);

// Reverses and repeats a stage's passages, if it asks for that.
Grounding Arrange(const Stage& stage, Grounding grounding);

}  // namespace cineloom
