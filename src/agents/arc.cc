#include "agents/arc.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace cineloom {
namespace {

constexpr double kUsualArcSeconds = 90;
constexpr double kMomentSeconds = 12;
constexpr double kLeastMoments = 3;

// The character's longest run of cues in one scene.
struct Presence {
  Match match;
  // The seconds for which they take part in the scene.
  double weight = 0;
};

std::vector<Presence> PresencesIn(const FilmIndex& film, const Beats& beats, int character) {
  std::vector<int> entries;
  for (const Beat& beat : beats.all()) {
    if (std::ranges::count(beat.involved, character) > 0) entries.push_back(beat.entry);
  }
  // Somebody who never speaks may still be seen.
  const bool silent = entries.empty();
  for (const FilmIndex::Hit& hit : film.FindCharacter(character)) {
    if (silent && film.entries()[hit.entry].speaker == character) entries.push_back(hit.entry);
  }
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
  for (auto& [scene, presence] : scenes) presences.push_back(std::move(presence));
  return presences;
}

}  // namespace

std::vector<Passage> FindArc(const Catalogue& catalogue, const Scope& scope, const Term& person,
                             std::optional<double> seconds) {
  std::vector<Presence> all;
  for (const FilmIndex* film : scope.films) {
    if (const std::optional<int> character = film->CharacterNamed(person.keys))
      std::ranges::move(PresencesIn(*film, catalogue.BeatsOf(*film), *character),
                        std::back_inserter(all));
  }
  const auto wanted = static_cast<size_t>(
      std::max(kLeastMoments, std::round(seconds.value_or(kUsualArcSeconds) / kMomentSeconds)));
  const size_t count = std::min(wanted, all.size());
  std::vector<Passage> passages;
  for (size_t part = 0; part < count; ++part) {
    // The first scene and the last, and the weightiest of each equal part between them.
    auto chosen = part == 0 ? all.begin() : all.end() - 1;
    if (part > 0 && part + 1 < count) {
      const auto border = [&](size_t at) {
        return all.begin() + 1 + at * (all.size() - 2) / (count - 2);
      };
      chosen = std::ranges::max_element(border(part - 1), border(part), {}, &Presence::weight);
    }
    const bool talk = chosen->match.film->entries()[chosen->match.entries[0]].kind ==
                      FilmIndex::Entry::Kind::kLine;
    passages.push_back(
        FrameMatch(chosen->match, talk ? Request::Extent::kLine : Request::Extent::kShots));
  }
  return passages;
}

}  // namespace cineloom
