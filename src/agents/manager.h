#pragma once

#include <string>
#include <vector>

#include "agents/desk.h"
#include "agents/editor.h"
#include "agents/editor_wishes.h"
#include "agents/film_choice.h"
#include "agents/planner.h"

namespace cineloom {

// How many patches may be tried after the first cut.
inline constexpr int kMostRepairs = 4;

// Answers to the user: it reads the instruction, holds the edit to its demands, and gives the plan.
class Manager {
 public:
  Manager(Desk& desk, const EditorSettings& settings) : desk_(desk), settings_(settings) {}

  // Throws Error if there is nothing to look for, or nowhere.
  Brief Read(const Instruction& instruction, const AllowedFilms& allowed);

  // Has the passages cut, the cut mended while the ledger has entries that fail, and then dressed.
  // Like Refuse, it empties the desk.
  Plan Supervise(const Brief& brief, Editor& editor, std::vector<Passage> passages);

  Plan Refuse(const std::vector<std::string>& reasons);

 private:
  Desk& desk_;
  const EditorSettings& settings_;
  EditorWishes wishes_;
};

}  // namespace cineloom
