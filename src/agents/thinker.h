#pragma once

#include <string>
#include <vector>

#include "agents/brief.h"
#include "agents/grounding.h"
#include "agents/history.h"

namespace cineloom {

// Does the agents' thinking about one instruction. The loop, the checks and the cutting around it
// (agents/planner.h) are the same for every kind. Whatever keeps it from knowing, such as a server
// that fails or a film without text, is an Error and never an objection.
class Thinker {
 public:
  virtual ~Thinker() = default;

  // Changes whenever the same instruction and corpus could give another plan.
  virtual std::string Version() const = 0;

  // The manager's reading, with the director's first blueprint as its stages. `films` are the ids
  // of all that the instruction may use.
  virtual Brief ReadInstruction(const std::string& text, const std::vector<std::string>& films,
                                History& history) = 0;

  // The orchestrator's footage for a stage, or its objection. Positions never come here.
  virtual Grounding Ground(const Stage& stage, const Scope& scope, History& history) = 0;

  // The director's answer to an objection: the stages to try in place of `stage`, or none if it
  // has nothing else that would still be what the user asked for.
  virtual std::vector<Stage> Revise(const Stage& stage, const Grounding& objection,
                                    History& history) = 0;
};

}  // namespace cineloom
