#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "agents/bearings.h"
#include "agents/moment_weights.h"
#include "agents/passage.h"

namespace cineloom {

// What the rest of the instruction says of where a stage is.
struct Setting {
  // The stage before it; may be null.
  const Passage* previous = nullptr;
  // The instruction names the film, or one of its characters, elsewhere.
  bool hinted = false;
  std::optional<double> seconds;
};

// A run of beats that may be the moment.
struct Stretch {
  const Bearings* bearings = nullptr;
  int first = 0;
  int last = 0;
  Span span;
  // Logarithms of odds: that it is what was asked for, and that it shows the deed, whoever does it.
  float score = 0;
  float deed = 0;

  const FilmIndex& film() const { return bearings->beats->film(); }
};

// Gives `visit` each stretch around the film's most promising beats, unscored, with its features.
void VisitStretches(const Bearings& bearings, const MomentQuery& query, const Setting& setting,
                    const std::function<void(const Stretch&, const Features&)>& visit);

}  // namespace cineloom
