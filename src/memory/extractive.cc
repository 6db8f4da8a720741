#include "memory/extractive.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "memory/evidence.h"
#include "memory/excerpts.h"
#include "memory/extractive_story.h"
#include "memory/name_tokens.h"
#include "memory/phrases.h"
#include "memory/shot_times.h"
#include "perceive/palette.h"
#include "schema/film_time.h"

namespace cineloom {
namespace {

constexpr size_t kShotQuoteBytes = 400;
constexpr size_t kEventQuoteBytes = 450;
constexpr size_t kMostObjects = 6;
constexpr size_t kMostKeyShots = 3;

// For a stretch of which nothing else is known: "dark, bluish".
std::string LookOf(const Memory& memory, int first_shot, int count) {
  double light = 0;
  double blue = 0;
  double red = 0;
  for (int row = first_shot; row < first_shot + count; ++row) {
    const auto& palette = memory.shots(row).palette();
    for (int bin = 0; bin < std::min(palette.size(), kPaletteBins); ++bin) {
      const double share = palette[bin] / static_cast<double>(count);
      const auto [lightness, chroma] = std::div(bin, 25);
      const auto [blueness, redness] = std::div(chroma, 5);
      light += share * lightness;
      blue += share * (blueness - 2);
      red += share * (redness - 2);
    }
  }
  constexpr std::array kLights{"dark", "dim", "well-lit", "bright"};
  std::string lit = kLights.at(std::clamp<int64_t>(std::lround(light), 0, 3));
  if (std::hypot(blue, red) < 0.8) return lit;
  if (blue > std::abs(red) / 2) return lit + ", bluish";
  if (red > 0) return lit + ", warm-coloured";
  return lit + ", greenish";
}

template <typename Stretch>
std::string LengthOf(const Memory& memory, const Stretch& stretch) {
  const double seconds = SecondsOf(memory.film(), SharedTicks(stretch, stretch));
  return seconds < 1 ? "under a second" : FormatDuration(seconds);
}

// The most frequent first.
std::string ObjectsIn(const Memory& memory, int first_shot, int count) {
  std::map<std::string, int> shots_with;
  for (int row = first_shot; row < first_shot + count; ++row) {
    for (const std::string& object : memory.shots(row).objects()) ++shots_with[Verbatim(object)];
  }
  std::vector<std::string> objects;
  objects.reserve(shots_with.size());
  for (const auto& [object, shots] : shots_with) objects.push_back(object);
  std::ranges::stable_sort(objects, {}, [&](const std::string& one) { return -shots_with[one]; });
  objects.resize(std::min(objects.size(), kMostObjects));
  return objects.empty() ? "" : fmt::format("In view: {}.", Listed(objects));
}

std::string SummariseShot(const Memory& memory, int row, const Evidence& evidence,
                          const Excerpter& excerpter) {
  const std::string seen = evidence.seen.empty()
                               ? ""
                               : fmt::format("{} {} seen.", ListedNames(evidence.seen),
                                             evidence.seen.size() == 1 ? "is" : "are");
  std::string summary = Sentences(
      {QuoteBest(excerpter.Of(evidence), kShotQuoteBytes), seen, ObjectsIn(memory, row, 1)});
  if (!summary.empty()) return summary;
  return fmt::format("A {} shot of {}.", LookOf(memory, row, 1),
                     LengthOf(memory, memory.shots(row)));
}

std::vector<int> ParticipantsOf(const Memory& memory, const Event& event,
                                const Evidence& evidence) {
  std::map<int, int64_t> presence;
  const auto& appearances = memory.appearances();
  for (auto one = std::ranges::lower_bound(appearances, event.first_shot(), {}, &Appearance::shot);
       one != appearances.end() && one->shot() < event.first_shot() + event.shot_count(); ++one) {
    presence[one->character()] += SharedTicks(*one, event);
  }
  for (const int row : evidence.lines)
    presence[memory.lines(row).character()] += SharedTicks(memory.lines(row), event);
  presence.erase(-1);
  std::vector<int> participants;
  participants.reserve(presence.size());
  for (const auto& [character, ticks] : presence) participants.push_back(character);
  std::ranges::stable_sort(participants, {}, [&](int one) { return -presence[one]; });
  return participants;
}

// Those with the weightiest excerpts, then the most people, then the longest.
std::vector<int> KeyShotsOf(const Memory& memory, const Event& event,
                            std::span<const Evidence> shots, std::span<const Excerpt> excerpts) {
  std::map<int, double> weights;
  for (const Excerpt& excerpt : excerpts) {
    double& weight = weights[std::max(event.first_shot(), ShotAt(memory, excerpt.ticks))];
    weight = std::max(weight, excerpt.weight);
  }
  std::vector<int> rows(event.shot_count());
  std::iota(rows.begin(), rows.end(), event.first_shot());
  std::ranges::stable_sort(rows, std::greater(), [&](int row) {
    return std::tuple(weights[row], shots[row].seen.size(), SharedTicks(memory.shots(row), event));
  });
  rows.resize(std::min(rows.size(), kMostKeyShots));
  std::ranges::sort(rows);
  return rows;
}

std::string SummariseEvent(const Memory& memory, const Event& event,
                           const std::vector<Excerpt>& excerpts) {
  const std::string cast = event.participants().empty()
                               ? ""
                               : fmt::format("With {}.", ListedNames(event.participants()));
  std::string summary = Sentences({cast, QuoteBest(excerpts, kEventQuoteBytes),
                                   ObjectsIn(memory, event.first_shot(), event.shot_count())});
  if (!summary.empty()) return summary;
  return fmt::format("A {} scene of {}.", LookOf(memory, event.first_shot(), event.shot_count()),
                     LengthOf(memory, event));
}

}  // namespace

void NarrateExtractively(Memory& memory) {
  const std::vector<Evidence> shots = GatherEvidence(memory);
  const Excerpter excerpter(memory);
  for (int row = 0; row < memory.shots_size(); ++row) {
    Shot& shot = *memory.mutable_shots(row);
    if (shot.author() == Narration::MODEL) continue;
    shot.set_summary(SummariseShot(memory, row, shots[row], excerpter));
    shot.set_author(StandIn(shot.author()));
  }
  std::vector<std::vector<Excerpt>> excerpts;
  for (Event& event : *memory.mutable_events()) {
    const Evidence evidence =
        Joined(std::span(shots).subspan(event.first_shot(), event.shot_count()));
    excerpts.push_back(excerpter.Of(evidence));
    const std::vector<int> participants = ParticipantsOf(memory, event, evidence);
    event.mutable_participants()->Assign(participants.begin(), participants.end());
    if (event.author() == Narration::MODEL) continue;
    const std::vector<int> key_shots = KeyShotsOf(memory, event, shots, excerpts.back());
    event.mutable_key_shots()->Assign(key_shots.begin(), key_shots.end());
    event.set_summary(SummariseEvent(memory, event, excerpts.back()));
    event.set_author(StandIn(event.author()));
  }
  TellStoryExtractively(excerpts, memory);
}

void EnsureNarrative(Memory& memory) {
  if (!memory.shots().empty() && memory.shots(0).author() == Narration::NOBODY)
    NarrateExtractively(memory);
}

}  // namespace cineloom
