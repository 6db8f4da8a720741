#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"

namespace cineloom {

// A line may be in any language of the subtitles. A description is a cue of a description track.
enum class HitKind { kLine, kDescription, kShot, kEvent };

inline constexpr std::array<std::string_view, 4> kHitKindNames{"line", "description", "shot",
                                                               "event"};

inline std::string_view NameOf(HitKind kind) { return kHitKindNames[static_cast<size_t>(kind)]; }

// A stretch of a film, and what its memory says of it.
struct HitPassage {
  HitKind kind = HitKind::kLine;
  // In the film's own ticks.
  Time start;
  Time end;
  // The rows of Memory.shots and Memory.events in which it begins; -1 in a film without events.
  int shot = 0;
  int event = -1;
  std::string text;
  // Of a line or description; empty when unknown.
  std::string language;
  // A line's speaker. Otherwise, who is seen, speaks or is told of.
  std::vector<std::string> characters;
};

struct SearchHit : HitPassage {
  std::string film;
  // It is from subtitles other than the dialogue's.
  bool translated = false;
  // Orders the hits of one query, and is no probability.
  float score = 0;
  // The query's words and names that it has, as they were typed.
  std::vector<std::string> words;
  // The query's cosine with the text and with the best key frame, if that is near enough to count.
  std::optional<float> meaning;
  std::optional<float> picture;
  // Lesser matches of the same moment, best first.
  std::vector<HitPassage> also;
};

}  // namespace cineloom
