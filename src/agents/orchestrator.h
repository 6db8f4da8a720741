#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "agents/desk.h"
#include "agents/film_choice.h"
#include "agents/grounding.h"
#include "base/error.h"

namespace cineloom {

// Answers for the footage: it chooses where to look, has the thinker ground each stage there,
// checks what comes back, and takes out what is excluded.
class Orchestrator {
 public:
  // Finds the brief's exclusions.
  Orchestrator(Desk& desk, const Brief& brief, const AllowedFilms& allowed);

  // The stage's footage, played once and forwards, or the objection to it. `used` is that of
  // earlier stages.
  Grounding Check(const Stage& stage, std::span<const Passage> used);

  // Warns of exclusions that nothing matched.
  void Finish();

  // Each passage's stage_number is the place of its exclusion in the brief.
  const std::vector<Passage>& excluded() const { return excluded_; }
  // Why some film could not be searched.
  const std::optional<Error>& unreadable() const { return unreadable_; }

 private:
  // Those of `ids` that are allowed and can be read.
  Scope Open(const std::vector<std::string>& ids, bool chosen);
  // The films that the text names, followed by `others`.
  Scope OpenNamedAnd(const std::vector<std::string>& others);
  // Where a stage may be, before any shortlist.
  Scope OpenFor(const std::vector<std::string>& films, bool by_position);
  // For all that matches a request, which no shortlist may cut short.
  Scope OpenForEvery(const Request& request);

  Grounding Ask(const Stage& stage, const Scope& scope);
  Grounding LookIn(Scope scope, const Stage& stage, std::span<const Passage> used);
  Grounding LookInShortlist(const Stage& stage, std::span<const Passage> used);
  void FindExclusion(size_t number, Scope scope);
  void FindExclusionsIn(Scope scope);

  Desk& desk_;
  const Brief& brief_;
  const AllowedFilms& allowed_;
  std::vector<Passage> excluded_;
  // Of many films, exclusions are looked for only in those that a stage may use.
  std::set<const FilmIndex*> searched_for_exclusions_;
  std::optional<Error> unreadable_;
};

}  // namespace cineloom
