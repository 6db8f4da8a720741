#include "memory/corrections.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "memory/characters.h"
#include "memory/speakers.h"
#include "perceive/pairing.h"
#include "perceive/sightings.h"
#include "schema/film_time.h"

namespace cineloom {
namespace {

constexpr size_t kMostAnchors = 9;

int SpeakerAt(double seconds, const Memory& memory) {
  const auto line = std::ranges::find_if(memory.lines(), [&](const Line& one) {
    return SecondsOf(memory.film(), one.start_ticks()) <= seconds &&
           seconds < SecondsOf(memory.film(), one.end_ticks());
  });
  return line == memory.lines().end() ? -1 : line->character();
}

int FaceAt(double seconds, const Box& box, const Memory& memory) {
  // Another profile searches other pictures.
  constexpr double kReachSeconds = 0.3;
  int character = -1;
  double best = 0;
  for (const Appearance& appearance : memory.appearances()) {
    if (seconds < SecondsOf(memory.film(), appearance.start_ticks()) ||
        seconds >= SecondsOf(memory.film(), appearance.end_ticks())) {
      continue;
    }
    for (const int row : appearance.faces()) {
      const FaceSighting& face = memory.observed().faces(row);
      const double away = std::abs(SecondsOf(memory.film(), face.ticks()) - seconds);
      const double fit = FaceAffinity(box, BoxOf(face)) - away;
      if (away <= kReachSeconds && fit > best)
        std::tie(best, character) = std::pair(fit, appearance.character());
    }
  }
  return character;
}

std::optional<int> Resolve(const Pointer& pointer, const Memory& memory) {
  if (pointer.anchors.empty()) return FindCharacter(memory, pointer.name);
  std::map<int, int> votes;
  for (const auto& [seconds, box] : pointer.anchors)
    ++votes[box ? FaceAt(seconds, *box, memory) : SpeakerAt(seconds, memory)];
  votes.erase(-1);
  if (votes.empty()) return std::nullopt;
  return std::ranges::max_element(votes, {}, &std::pair<const int, int>::second)->first;
}

}  // namespace

Pointer PointAt(const Memory& memory, int character) {
  Pointer pointer{memory.characters(character).name(), {}};
  if (memory.characters(character).origin() == Character::LISTED) return pointer;
  std::vector<Anchor> all;
  for (const Appearance& appearance : memory.appearances()) {
    if (appearance.character() != character) continue;
    for (const int row : appearance.faces()) {
      const FaceSighting& face = memory.observed().faces(row);
      all.push_back({SecondsOf(memory.film(), face.ticks()), BoxOf(face)});
    }
  }
  const bool seen = !all.empty();
  for (const Line& line : memory.lines()) {
    if (!seen && line.character() == character)
      all.push_back(
          {SecondsOf(memory.film(), std::midpoint(line.start_ticks(), line.end_ticks())), {}});
  }
  const size_t count = std::min(all.size(), kMostAnchors);
  for (size_t i = 0; i < count; ++i)
    pointer.anchors.push_back(all[(2 * i + 1) * all.size() / (2 * count)]);
  return pointer;
}

std::optional<std::string> ApplyCorrection(const Correction& correction, Memory& memory) {
  const std::optional<int> from = Resolve(correction.from, memory);
  if (!from) return "that person is no longer found";
  std::optional<int> into = Resolve(correction.to, memory);
  if (!into && IsLabel(correction.to.name)) return "the other person is no longer found";
  if (!into) into = FindCharacter(memory, correction.to.name);

  const auto is_listed = [&](int one) {
    return memory.characters(one).origin() == Character::LISTED;
  };
  const bool listed_since = !correction.from.anchors.empty() && is_listed(*from);
  if (into == from) {
    // Either they have become one, or this asks for another spelling, or for an alias.
    if (correction.to.anchors.empty() && !listed_since)
      RenameCharacter(*from, correction.to.name, memory);
  } else if (!into) {
    RenameCharacter(*from, correction.to.name, memory);
  } else if (listed_since && is_listed(*into)) {
    return "that person is now known as " + memory.characters(*from).name();
  } else {
    const bool keeps_name = listed_since && IsLabel(memory.characters(*into).name());
    MergeCharacter(keeps_name ? *into : *from, keeps_name ? *from : *into, memory);
    NameLinesByVoice(memory);
  }
  return std::nullopt;
}

}  // namespace cineloom
