#pragma once

#include <string>
#include <vector>

#include "agents/brief.h"
#include "agents/film_index.h"

namespace cineloom {

// A cue that holds some of a request's terms, with the cues around it that hold others.
struct Match {
  const FilmIndex* film = nullptr;
  // Indices of entries, that cue first.
  std::vector<int> entries;
  // Entries that count as evidence without being shown.
  std::vector<int> support;
  // The times of that cue and of them all.
  Span focus;
  Span core;
  // The share of the terms that was found, with rare terms counting for more.
  double coverage = 0;
  // How like the request's wording the cue is. It decides between near equals only.
  double likeness = 0;
  // Enough was found to say that this is what the request means.
  bool convincing = false;
  // The cue holds little else than the terms: it is a label, not a part of a conversation.
  bool label = false;
  // The terms that were not found here, in the user's words.
  std::vector<std::string> missing;
  // Those that were found, but too far away to be shown with it.
  std::vector<std::string> distant;

  double Score() const { return coverage + likeness; }
};

// Every match, convincing or not, in the film's order.
std::vector<Match> Search(const FilmIndex& film, const Request& request);

}  // namespace cineloom
