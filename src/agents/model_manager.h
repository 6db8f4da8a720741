#pragma once

#include <map>
#include <string>
#include <vector>

#include "agents/brief.h"
#include "agents/grounding.h"
#include "agents/history.h"
#include "agents/model_counsel.h"
#include "agents/model_shelf.h"
#include "agents/model_wish.h"

namespace cineloom::consult {

// The manager and the director, who know titles and casts but no footage. They turn an instruction
// into stages, and keep the wish behind each.
class ModelManager {
 public:
  // All but the instruction must outlive it.
  ModelManager(Counsel& counsel, const TitleShelf& shelf, const Names& names,
               std::string instruction, bool with_stories);

  Brief Read();

  // Empty if the director concedes.
  std::vector<Stage> Revise(const Stage& stage, const Grounding& objection, History& history);

  StageWish WishOf(const Stage& stage) const;

 private:
  std::string Preamble(int tokens) const;
  StageWish ReadWish(const ReplyJson& stated) const;
  // One stage, unless the wish lists several positions.
  std::vector<Stage> Register(StageWish wish);
  std::string CheckBrief(const ReplyJson& reply) const;
  // A title that the model made up must not get the instruction refused.
  std::string CheckTitles(const ReplyJson& stages) const;
  std::string CheckPositions(const ReplyJson& stated) const;

  Counsel& counsel_;
  const TitleShelf& shelf_;
  const Names& names_;
  std::string instruction_;
  bool with_stories_;
  // By their text.
  std::map<std::string, StageWish> wishes_;
};

}  // namespace cineloom::consult
