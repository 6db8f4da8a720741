#pragma once

#include <vector>

#include "agents/tokens.h"

namespace cineloom {

// The words between two commas, conjunctions or order words.
struct Clause {
  // How it relates to the clause before, weakest first.
  enum class Link { kAnd, kComma, kColon, kThen, kEarlier };
  enum class Place { kFirst, kAnywhere, kLast };

  Tokens tokens;
  Link link = Link::kComma;
  Place place = Place::kAnywhere;
  // Its place was given after it, as in "A last", and so holds for nothing that follows.
  bool closed = false;
  // Names what to leave out.
  bool excluded = false;
  // Names what the stage before it stops short of, or what it leads up to.
  bool limit = false;
  bool goal = false;
};

// In the order of writing, without the words that join them.
std::vector<Clause> SplitClauses(const Tokens& tokens);

}  // namespace cineloom
