#pragma once

#include <string>
#include <vector>

#include "agents/history.h"
#include "agents/model_counsel.h"
#include "agents/model_leads.h"
#include "agents/model_screenplay.h"
#include "agents/model_wish.h"

namespace cineloom::consult {

// One stage, on its way down the levels.
struct Quest {
  Counsel& counsel;
  const StageWish& wish;
  // The instruction and the stage, as every question states them.
  std::string statement;
  std::vector<const Screenplay*> scripts;
};

// Where the model wants to read.
struct OutlineChoice {
  // The likeliest first; never empty.
  std::vector<Pages> parts;
  // Words that it expects there, now that it has seen how the film speaks.
  std::vector<std::string> search;
};

// The levels of story and events: shows the films in outline, in `tokens`, with their events
// divided into parts of `part_tokens`. The parts in `read` are marked. An outline proves no
// absence, so this never objects.
OutlineChoice ChooseFromOutline(const Quest& quest, const std::vector<Lead>& leads,
                                const std::vector<Pages>& read, int tokens, int part_tokens,
                                History& history);

}  // namespace cineloom::consult
