#pragma once

#include <string>
#include <vector>

#include "agents/brief.h"

namespace cineloom::consult {

// A stage as a language model states it, which is more than a Stage has room for.
struct StageWish {
  enum class Kind { kMoment, kLine, kEvery, kArc, kLinesOf, kAppearancesOf, kPosition };

  // In English, and complete in itself. It is the text of the Stage.
  std::string what;
  Kind kind = Kind::kMoment;
  // Ids, in a series' order; empty for any. Unless `named`, they are a guess.
  std::vector<std::string> films;
  bool named = false;
  // Titles that the user named and the corpus lacks.
  std::vector<std::string> absent_titles;
  std::vector<std::string> people;
  // Who must be heard in it, and the words that the user gave as the film's own.
  std::string speaker;
  std::string quotation;
  std::vector<std::string> search;
  Length length;
  // It is to be left out of the edit.
  bool excluded = false;
  // It takes the place of a stage that was not found.
  bool revised = false;

  bool WantsSeveral() const { return kind != Kind::kMoment && kind != Kind::kLine; }
};

}  // namespace cineloom::consult
