#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "agents/grounding.h"
#include "agents/model_footage.h"

namespace cineloom::consult {

// Takes the stages of one instruction down the levels of the memory, and decides what is read.
class ModelOrchestrator {
 public:
  // The first two must outlive it.
  ModelOrchestrator(Counsel& counsel, const Catalogue& catalogue, std::string instruction,
                    bool shots_only);

  // Its questions hold about `tokens` of the films' text in all, or less if that is more than the
  // context takes. Throws Error if the archives cannot tell.
  Grounding Ground(const StageWish& wish, const Scope& scope, int tokens, History& history);

  // Whether the footage had that stage otherwise, and no other film could have it as wished.
  bool Disproved(const StageWish& wish) const { return disproved_.contains(wish.what); }

 private:
  // What has been read for one stage.
  struct Study {
    FootageReading reading;
    std::vector<Pages> read;
  };

  std::string Statement(const StageWish& wish, const std::vector<const FilmIndex*>& films) const;
  Study Descend(const Quest& quest, const Scope& scope, const std::vector<Lead>& leads, int tokens,
                int room, History& history);
  // Each is for one question.
  std::vector<std::vector<Pages>> ChooseExcerpts(const Quest& quest, std::vector<Lead> leads,
                                                 int outline_tokens, int tokens, History& history);

  Counsel& counsel_;
  const Catalogue& catalogue_;
  std::string instruction_;
  bool shots_only_;
  std::map<const FilmIndex*, Screenplay> scripts_;
  // What was read for the last stage that was not found.
  std::vector<Pages> read_in_vain_;
  std::set<std::string> disproved_;
};

}  // namespace cineloom::consult
