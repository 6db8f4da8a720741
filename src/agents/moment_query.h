#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "agents/brief.h"

namespace cineloom {

class FilmIndex;

// A described moment, taken apart for finding it by meaning.
struct MomentQuery {
  // Something that is written as a name, and is neither a character nor a film of the corpus.
  struct Stranger {
    Term term;
    // It starts its sentence, so its capital may mean nothing.
    bool doubtful = false;
    // It is who does what the query describes.
    bool acts = false;
  };

  // A stretch of the text, and the character that it names, if it does.
  struct Piece {
    std::string text;
    std::optional<Term> person;
    bool ends_clause = false;
    // It is no part of a preamble such as "find where".
    bool tells = false;
  };

  // What a word seems to do in its sentence.
  struct Part {
    bool noun = false;
    // It is among the first words, ahead of any character.
    bool leads = false;
    // It directly follows the first character.
    bool deed = false;
  };

  std::vector<Piece> pieces;
  std::vector<Term> words;
  // One for each word.
  std::vector<Part> roles;
  // In the order of writing, so the first is usually who acts.
  std::vector<Term> people;
  std::vector<Term> quotes;
  // One of them that the films lack.
  std::optional<Term> misquoted;
  std::vector<Stranger> strangers;
  // Pairs of neighbouring words.
  std::vector<Keys> pairs;
  bool chinese = false;
  // It asks for something said; for a line; for a whole talk; for all from one point to another.
  bool spoken = false;
  bool line = false;
  bool exchange = false;
  bool range = false;
  // Its first character has something done to them.
  bool passive = false;
  // It says "he" or "her" before it names anybody.
  bool refers_back = false;
  // -1 if it is said to be early in its film, and 1 if late.
  int place = 0;
  // It lies before the previous stage in the film.
  bool earlier = false;

  // With "somebody" for each name, or else with the names that the film's cast has.
  std::string Wording(const FilmIndex* cast = nullptr) const;
  // As Wording, without its preamble.
  std::string Claim(const FilmIndex& cast) const;
  // As Wording without a cast.
  std::vector<std::string> Clauses() const;
};

MomentQuery ReadMomentQuery(std::span<const Request> parts, const Names& names);

}  // namespace cineloom
