#include "agents/arc.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

namespace cineloom {
namespace {

constexpr double kUsualArcSeconds = 90;
constexpr double kMomentSeconds = 12;
constexpr double kLeastMoments = 3;
constexpr double kLeadUpSeconds = 30;

// The character's longest run of cues in one scene.
struct Presence {
  Match match;
  // The seconds for which they take part in the scene.
  double weight = 0;
};

std::vector<int> EntriesWith(const Beats& beats, int character) {
  const FilmIndex& film = beats.film();
  std::vector<int> entries;
  for (const Beat& beat : beats.all()) {
    if (std::ranges::count(beat.involved, character) > 0) entries.push_back(beat.entry);
  }
  // Somebody who never speaks may still be seen.
  const bool silent = entries.empty();
  for (const FilmIndex::Hit& hit : film.FindCharacter(character)) {
    if (silent && film.entries()[hit.entry].speaker == character) entries.push_back(hit.entry);
  }
  return entries;
}

std::vector<Presence> PresencesIn(const FilmIndex& film, const std::vector<int>& entries) {
  std::map<int, Presence> scenes;
  Match run;
  for (const int entry : entries) {
    const Span span = film.entries()[entry].span;
    const bool goes_on = run.film != nullptr && span.start - run.core.end < film.Ticks(1) &&
                         film.Seconds(run.core.Hull(span).Length()) <= kMomentSeconds;
    if (!goes_on) {
      run = {};
      run.film = &film;
      run.focus = run.core = span;
    }
    run.entries.push_back(entry);
    run.core = run.core.Hull(span);
    Presence& presence = scenes[film.SceneAt(span.start + span.Length() / 2)];
    presence.weight += film.Seconds(span.Length());
    if (run.core.Length() > presence.match.core.Length() || presence.match.film == nullptr)
      presence.match = run;
  }
  std::vector<Presence> presences;
  presences.reserve(scenes.size());
  for (auto& [scene, presence] : scenes) presences.push_back(std::move(presence));
  return presences;
}

Passage FrameRun(const Match& run) {
  const bool talk = run.film->entries()[run.entries[0]].kind == FilmIndex::Entry::Kind::kLine;
  return FrameMatch(run, talk ? Request::Extent::kLine : Request::Extent::kShots);
}

size_t MomentsIn(std::optional<double> seconds) {
  return static_cast<size_t>(
      std::max(kLeastMoments, std::round(seconds.value_or(kUsualArcSeconds) / kMomentSeconds)));
}

// Adds the weightiest of each of `count` equal parts.
void AddWeightiest(std::span<const Presence> all, size_t count, std::vector<Passage>& passages) {
  count = std::min(count, all.size());
  for (size_t part = 0; part < count; ++part) {
    const auto border = [&](size_t at) { return all.begin() + at * all.size() / count; };
    passages.push_back(FrameRun(
        std::ranges::max_element(border(part), border(part + 1), {}, &Presence::weight)->match));
  }
}

}  // namespace

std::vector<Passage> FindArc(const Catalogue& catalogue, const Scope& scope, const Term& person,
                             std::optional<double> seconds) {
  std::vector<Presence> all;
  for (const FilmIndex* film : scope.films) {
    const std::optional<int> character = film->CharacterNamed(person.keys);
    if (!character) continue;
    std::ranges::move(PresencesIn(*film, EntriesWith(catalogue.BeatsOf(*film), *character)),
                      std::back_inserter(all));
  }
  if (all.empty()) return {};
  std::vector<Passage> passages = {FrameRun(all.front().match)};
  if (all.size() == 1) return passages;
  AddWeightiest(std::span(all).subspan(1, all.size() - 2), MomentsIn(seconds) - 2, passages);
  passages.push_back(FrameRun(all.back().match));
  return passages;
}

std::vector<Passage> FindDigest(const Catalogue& catalogue, const Scope& scope,
                                std::optional<double> seconds) {
  std::vector<Presence> all;
  for (const FilmIndex* film : scope.films) {
    std::vector<int> entries;
    for (const Beat& beat : catalogue.BeatsOf(*film).all()) entries.push_back(beat.entry);
    std::ranges::move(PresencesIn(*film, entries), std::back_inserter(all));
  }
  std::vector<Passage> passages;
  AddWeightiest(all, MomentsIn(seconds), passages);
  return passages;
}

std::vector<Passage> FindLeadUp(const Catalogue& catalogue, const Passage& outcome,
                                std::optional<double> seconds) {
  const FilmIndex& film = *outcome.film;
  const Span before =
      Span{outcome.span.start - film.Ticks(seconds.value_or(kLeadUpSeconds)), outcome.span.start}
          .Within(film.Whole());
  if (before.Length() < film.Ticks(kSliverSeconds)) return {};
  Passage passage = FrameSpan(film, before, "");
  for (const Beat& beat : catalogue.BeatsOf(film).all()) {
    if (beat.span.start < before.start || beat.span.start >= before.end) continue;
    passage.Show(DropSlivers(film, {beat.span.start, before.end}));
    break;
  }
  passage.evidence = "leads up to " + outcome.evidence;
  return {passage};
}

}  // namespace cineloom
