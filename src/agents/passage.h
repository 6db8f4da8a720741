#pragma once

#include <string>
#include <vector>

#include "agents/brief.h"
#include "agents/film_index.h"
#include "agents/search.h"

namespace cineloom {

// Less of a shot than this, at a passage's end, is seen as a flash.
inline constexpr double kSliverSeconds = 0.5;

// What shows that a part of a passage belongs in the edit.
struct Citation {
  Span span;
  std::string text;
};

// An unbroken stretch of a film that serves one stage. Each of its spans holds the one before.
struct Passage {
  const FilmIndex* film = nullptr;
  // The best cue, which is the last thing to be trimmed.
  Span focus;
  // All of the evidence.
  Span core;
  // What is shown.
  Span span;
  // How far it may be widened.
  Span room;
  // The user gave its times, so they are not tidied.
  bool exact = false;
  // Where the user placed it, by times or by counting; empty if a search did. Its ends stay there
  // even in mid-word.
  Span given;
  // The user asked for its footage even if another passage shows that too.
  bool may_repeat = false;
  // Its place in the first cut, from 0.
  int serial = 0;
  // Passages of one stage share the number.
  int stage_number = 0;
  std::string stage;
  // Why it was chosen.
  std::string evidence;
  // Optional. A clip cites those that it shows, and otherwise its own line or description.
  std::vector<Citation> citations;

  bool IsGiven(int64_t end) const {
    return given.Length() > 0 && (end == given.start || end == given.end);
  }
  double Seconds() const { return film->Seconds(span.Length()); }
  // Takes all of its spans inside `bounds`.
  void Confine(Span bounds);
  // Shows `shown`, within which the focus and core then lie.
  void Show(Span shown);
};

// Chooses what to show around a match.
Passage FrameMatch(const Match& match, Request::Extent extent);

// A passage that is the whole of `span`.
Passage FrameSpan(const FilmIndex& film, Span span, std::string evidence);

// Moves each end that lies just beyond a cut back to it.
Span DropSlivers(const FilmIndex& film, Span span);

// Trims a long shot at either end of the passage to the surroundings of its citations, if it has
// any.
void TrimLongShots(Passage& passage);

// Whether `after` goes on where `before` stops, so that there is no cut between them.
bool Continues(const Passage& before, const Passage& after);

// Whether that time is inside a dissolve or fade.
bool IsBlended(const FilmIndex& film, int64_t ticks);

// A cue in quotation marks, with its kind and time.
std::string Cite(const FilmIndex& film, int entry);

// Takes the `excluded` footage out, which may split a passage or leave nothing of it.
void Exclude(const std::vector<Passage>& excluded, std::vector<Passage>& passages);

// Keeps passages from showing the same footage, unless their evidence is the same, and keeps their
// ends out of dissolves and fades. `passages` are in playing order.
void Tidy(std::vector<Passage>& passages);

}  // namespace cineloom
