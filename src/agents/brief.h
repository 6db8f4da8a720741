#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "agents/names.h"
#include "agents/vocabulary.h"

namespace cineloom {

// Something to look for: a word, or words that must stand together.
struct Term {
  enum class Kind {
    kWord,
    kCharacter,
    // A quotation, which no match may lack.
    kQuote,
    // Written with a capital, so probably a name: the film must hold it somewhere.
    kProper,
  };

  Keys keys;
  // As the user wrote it.
  std::string text;
  Kind kind = Kind::kWord;
  // As Word::script; 0 for numbers.
  int script = 0;
  // Directly follows the term before it, as the noun follows its adjective.
  bool attached = false;

  bool IsCharacter() const { return kind == Kind::kCharacter; }
};

// In seconds. A negative start counts back from the end, and an infinite end runs up to it.
struct TimeRange {
  double start = 0;
  double end = 0;
  // They are shares of the whole, not seconds.
  bool shares = false;
};

// A place that is given by counting, and so needs no text.
struct Position {
  enum class Unit { kShot, kScene, kSecond };

  Unit unit = Unit::kShot;
  // Shots or scenes, counted from 1, or back from -1. Empty for all of them.
  std::vector<int> numbers;
  // With no numbers, takes every so many.
  int step = 1;
  TimeRange times;
  // The words that were read as this position, such as "shot" and "7". A film may use the same
  // words as labels, which then count for more.
  Keys label;
};

// The footage on one side of a match, as in "the shot after" or "everything before".
struct Beside {
  bool after = false;
  // One shot or scene; without it, all the rest of the film.
  std::optional<Position::Unit> unit;
};

// One thing that the instruction asks for.
struct Request {
  enum class Extent { kShots, kLine, kExchange };

  std::string text;
  // What stood between the request before it and this one.
  std::string joint = ", ";
  std::vector<Term> terms;
  // All of its words in order, to break ties.
  Keys wording;
  std::optional<Position> position;
  Extent extent = Extent::kShots;
  bool every = false;
  // Asks for what its character says, not for what is said of them.
  bool spoken = false;
  // Asks for lines whatever their words, as "the last line" does.
  bool any_line = false;
  // Had no words but generic ones, so a failed search says nothing about the footage.
  bool vague = false;
  // Which of several equal matches, counted as Position::numbers are; 0 for the best.
  int occurrence = 0;
  // The part of each passage that is wanted, as in "the first 5 seconds of".
  std::optional<TimeRange> window;
  std::optional<Beside> beside;
  // The parts before it lead up to it: it follows "until".
  bool leads_up = false;
  // Asks for the whole story of its one character.
  bool arc = false;
  // Asks only for what leads up to the stage before, or for moments from all over the film.
  bool cause = false;
  bool digest = false;
};

// In seconds.
struct Length {
  std::optional<double> target;
  std::optional<double> min;
  std::optional<double> max;

  bool stated() const { return target || min || max; }
};

struct Stage {
  // Joined by commas or "and". Only the footage can tell a list from one long description.
  std::vector<Request> parts;
  // Empty for any film.
  std::vector<std::string> films;
  Length length;
  // Plays its passages last first.
  bool reversed = false;
  int plays = 1;
  // What it is to stop short of, in the user's words.
  std::string limit;
  // The heading that it stands under, which may say who it is about.
  std::string heading;
  // It is meant to show footage that another stage shows too.
  bool again = false;
};

// How the clips are to follow each other.
struct Rhythm {
  enum class Trend { kAny, kFaster, kSlower };

  // Of a clip.
  std::optional<double> min_average_seconds;
  std::optional<double> max_average_seconds;
  Trend trend = Trend::kAny;
  // The styles that a join may have, such as "cut"; empty for any.
  std::vector<std::string> transitions;
  // Of the music.
  std::optional<double> bpm;
  bool on_beat = false;
};

// What an instruction asks for, whatever its wording.
struct Brief {
  enum class Order { kAsStated, kReversed, kChronological };

  std::vector<Stage> stages;
  Order order = Order::kAsStated;
  // The reversal is announced ahead of the stages, so they may be listed as they are to play.
  bool may_be_reversed_already = false;
  // Every film that the text names.
  std::vector<std::string> films;
  std::vector<Request> exclusions;
  Length length;
  // Applies to every passage.
  Length length_of_each;
  Length length_of_each_film;
  Rhythm rhythm;
  // Titles, music and the like, in the user's words.
  std::vector<std::string> operations;
  // Headings and remarks, which are not searched for.
  std::vector<std::string> unused;
};

Brief ReadBrief(std::string_view text, const Names& names);

// All the parts as one request.
Request Join(const std::vector<Request>& parts);

}  // namespace cineloom
