#pragma once

#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "agents/desk.h"
#include "agents/orchestrator.h"

namespace cineloom {

inline constexpr int kMostRevisionsOfAStage = 2;
// How many stages all of a blueprint's revisions may put to the orchestrator.
inline constexpr int kMostRevisedStages = 32;

// What the director and the orchestrator have agreed on, or could not.
struct Accord {
  // Stage by stage.
  std::vector<Passage> passages;
  // One for each stage that cannot be shown.
  std::vector<std::string> objections;
};

// Answers for the story: it puts each stage of the blueprint to the orchestrator, and has the
// thinker revise those that come back.
class Director {
 public:
  Director(Desk& desk, Orchestrator& orchestrator) : desk_(desk), orchestrator_(orchestrator) {}

  Accord Negotiate(const std::vector<Stage>& blueprint) &&;

 private:
  // The footage for a stage, or else the first objection, which speaks of what the user asked for.
  Grounding Settle(int number, const Stage& stage);
  // What to try in place of `stage`; nothing if the director gives in.
  std::vector<Stage> Revise(const Stage& stage, const Grounding& objection);
  void Accept(int number, const Stage& stage, Grounding grounding);

  Desk& desk_;
  Orchestrator& orchestrator_;
  Accord agreed_;
  int revised_stages_ = 0;
  // The wording, film and start of what earlier stages found.
  std::set<std::tuple<std::string, const FilmIndex*, int64_t>> asked_;
};

}  // namespace cineloom
