#include "agents/orchestrator.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "agents/catalogue.h"
#include "agents/messages.h"
#include "agents/thinker.h"

namespace cineloom {
namespace {

using Strings = std::vector<std::string>;

Grounding ObjectTo(std::string missing) {
  Grounding objection;
  objection.missing = std::move(missing);
  objection.level = Level::kStory;
  return objection;
}

// A thinker only proposes. Footage that does not exist is its fault, not the film's.
void CheckProposal(const Passage& passage, const Scope& scope, const std::string& text) {
  const bool exists = std::ranges::count(scope.films, passage.film) > 0 &&
                      passage.span.Length() >= 0 &&
                      passage.span.Overlap(passage.film->Whole()) >= 0;
  if (exists) return;
  throw Error(ErrorKind::kSystem,
              fmt::format("the reasoner answered \"{}\" with footage that is not in the films "
                          "searched; try another reasoner",
                          text));
}

bool GivesPlace(const Request& request) {
  return request.position || request.window || request.beside;
}

}  // namespace

Orchestrator::Orchestrator(Desk& desk, const Brief& brief, const AllowedFilms& allowed)
    : desk_(desk), brief_(brief), allowed_(allowed) {
  for (size_t i = 0; i < brief.exclusions.size(); ++i) {
    const bool by_position = brief.exclusions[i].position.has_value();
    desk_.history.Post(ExclusionMessage(brief.exclusions[i]));
    if (by_position || !allowed.many()) FindExclusion(i, OpenFor({}, by_position));
  }
}

Scope Orchestrator::Open(const Strings& ids, bool chosen) {
  Scope scope;
  scope.chosen = chosen || allowed_.chosen();
  scope.names = &desk_.catalogue.names();
  std::set<std::string_view> opened;
  for (const std::string& id : ids) {
    if (!allowed_.Has(id) || !opened.insert(id).second) continue;
    try {
      scope.films.push_back(&desk_.catalogue.Index(id));
    } catch (const Error& error) {
      if (scope.chosen || error.kind() == ErrorKind::kStopped) throw;
      unreadable_ = error;
      desk_.Warn(fmt::format("{} was not searched: {}", id, error.what()));
    }
  }
  if (scope.films.empty() && unreadable_) throw Error(*unreadable_);
  OrderEpisodes(scope.films);
  return scope;
}

Scope Orchestrator::OpenNamedAnd(const Strings& others) {
  Strings ids = brief_.films;
  ids.insert(ids.end(), others.begin(), others.end());
  return Open(ids, /*chosen=*/false);
}

Scope Orchestrator::OpenFor(const Strings& films, bool by_position) {
  if (!films.empty()) return Open(films, /*chosen=*/true);
  const auto allowed = [&](const std::string& id) { return allowed_.Has(id); };
  if (by_position && std::ranges::any_of(brief_.films, allowed)) {
    return Open(brief_.films, /*chosen=*/true);
  }
  return OpenNamedAnd(allowed_.ids());
}

Scope Orchestrator::OpenForEvery(const Request& request) {
  const Strings casting = allowed_.ids().size() > kMostFilmsSearchedWhole
                              ? FilmsCasting(desk_.catalogue, allowed_, request)
                              : Strings();
  if (casting.empty()) return OpenNamedAnd(allowed_.ids());
  desk_.history.Post(ScopeMessage(casting, "those that cast its characters"));
  return OpenNamedAnd(casting);
}

Grounding Orchestrator::Ask(const Stage& stage, const Scope& scope) {
  const Request whole = Join(stage.parts);
  Grounding grounding = whole.position ? GroundByPosition(whole, scope)
                                       : desk_.thinker.Ground(stage, scope, desk_.history);
  for (Passage& passage : grounding.passages) {
    CheckProposal(passage, scope, whole.text);
    passage.Confine(passage.film->Whole());
    if (passage.stage.empty()) passage.stage = whole.text;
    if (GivesPlace(whole)) passage.given = passage.span;
  }
  return grounding;
}

void Orchestrator::FindExclusion(size_t number, Scope scope) {
  Request request = brief_.exclusions[number];
  if (!request.position && request.vague && request.terms.empty()) return;
  request.every = !request.beside && (!request.any_line || request.occurrence == 0);
  Stage stage;
  stage.parts = {request};
  scope.excluded = excluded_;
  scope.excluding = true;
  Grounding grounding;
  try {
    grounding = Ask(stage, scope);
  } catch (const Error& error) {
    // What cannot be searched for cannot be left out, but the edit can still be made.
    if (error.kind() != ErrorKind::kBadInput) throw;
  }
  desk_.WarnAll(grounding.warnings);
  for (Passage& passage : grounding.passages) {
    // The rest of a long shot may well be wanted.
    if (request.extent != Request::Extent::kExchange &&
        passage.span.Length() > 2 * passage.core.Length() &&
        passage.film->LinesIn(passage.span).size() > 1) {
      passage.Show(passage.core);
    }
    passage.stage_number = static_cast<int>(number);
    excluded_.push_back(std::move(passage));
  }
}

void Orchestrator::FindExclusionsIn(Scope scope) {
  std::erase_if(scope.films, [&](const FilmIndex* film) {
    return !searched_for_exclusions_.insert(film).second;
  });
  for (size_t i = 0; i < brief_.exclusions.size() && !scope.films.empty(); ++i) {
    if (!brief_.exclusions[i].position) FindExclusion(i, scope);
  }
}

Grounding Orchestrator::LookIn(Scope scope, const Stage& stage, std::span<const Passage> used) {
  if (scope.films.empty()) {
    return ObjectTo(
        fmt::format("{} is not among the instruction's sources", fmt::join(stage.films, ", ")));
  }
  if (allowed_.many()) FindExclusionsIn(scope);
  scope.used = used;
  scope.excluded = excluded_;
  Grounding grounding = Ask(stage, scope);
  if (!grounding.missing.empty()) return grounding;
  const bool found = !grounding.passages.empty();
  Exclude(excluded_, grounding.passages);
  if (grounding.passages.empty()) {
    const std::string text = Join(stage.parts).text;
    grounding.missing = found ? fmt::format("what best matches \"{}\" is also to be left out", text)
                              : fmt::format("no footage was found for \"{}\"", text);
  }
  return grounding;
}

Grounding Orchestrator::LookInShortlist(const Stage& stage, std::span<const Passage> used) {
  const Request whole = Join(stage.parts);
  const Shortlist shortlist = ShortlistFilms(desk_.catalogue, allowed_, whole);
  const size_t candidates = shortlist.candidates.size();
  desk_.history.Post(ScopeMessage(shortlist.films, shortlist.why));
  Grounding grounding = shortlist.films.empty()
                            ? ObjectTo(fmt::format("nothing matches \"{}\"", whole.text))
                            : LookIn(OpenNamedAnd(shortlist.films), stage, used);
  if (grounding.missing.empty() || shortlist.films.size() == candidates) return grounding;
  if (candidates > kMostFilmsSearchedWhole) {
    // The index was read only in part, which is not enough to refuse on.
    const Strings exact = ShortlistFilms(desk_.catalogue, allowed_, whole, /*exact=*/true).films;
    if (!std::ranges::is_permutation(exact, shortlist.films) && !exact.empty()) {
      desk_.history.Post(ScopeMessage(exact, "those with the best hits in an exact search"));
      grounding = LookIn(OpenNamedAnd(exact), stage, used);
      if (grounding.missing.empty()) return grounding;
    }
    grounding.missing += fmt::format(
        " (the index of all {} films was searched, and {} of them in full; name a film to have it "
        "searched in full)",
        candidates, exact.size());
    return grounding;
  }
  desk_.history.Post(ScopeMessage(shortlist.candidates, "the shortlist did not have it"));
  return LookIn(OpenNamedAnd(shortlist.candidates), stage, used);
}

Grounding Orchestrator::Check(const Stage& stage, std::span<const Passage> used) {
  const Request whole = Join(stage.parts);
  const bool by_position = whole.position.has_value();
  const bool anywhere = allowed_.many() && stage.films.empty() && !by_position;
  Grounding grounding;
  if (!anywhere) {
    grounding = LookIn(OpenFor(stage.films, by_position), stage, used);
  } else if (whole.every) {
    grounding = LookIn(OpenForEvery(whole), stage, used);
  } else {
    grounding = LookInShortlist(stage, used);
  }
  desk_.history.Post(grounding.missing.empty() ? EvidenceMessage(grounding.passages)
                                               : ObjectionMessage(grounding));
  return grounding;
}

void Orchestrator::Finish() {
  for (int i = 0; i < std::ssize(brief_.exclusions); ++i) {
    if (std::ranges::count(excluded_, i, &Passage::stage_number) > 0) continue;
    desk_.Warn(fmt::format("\"{}\" could not be left out: nothing in the films' text matches it",
                           brief_.exclusions[i].text));
  }
}

}  // namespace cineloom
