#include "memory/heard_lines.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "memory/shot_times.h"
#include "schema/film_time.h"

namespace cineloom {
namespace {

// The rows of a table that overlap the line. Their starts and their ends both ascend.
template <typename Table>
auto During(const Line& line, const Table& table) {
  using Row = Table::value_type;
  const auto first = std::ranges::upper_bound(table, line.start_ticks(), {}, &Row::end_ticks);
  return std::ranges::subrange(
      first, std::ranges::lower_bound(first, table.end(), line.end_ticks(), {}, &Row::start_ticks));
}

// For each line, the others that overlap it.
std::vector<std::vector<const Line*>> FindOverlaps(const Memory& memory) {
  const auto& lines = memory.lines();
  // More at once are signs or lyrics, and comparing them all could take very long.
  constexpr int kMostCompared = 16;
  std::vector<std::vector<const Line*>> others(lines.size());
  for (int a = 0; a < lines.size(); ++a) {
    for (int b = a + 1; b < std::min(lines.size(), a + kMostCompared); ++b) {
      if (SharedTicks(lines[a], lines[b]) <= 0) continue;
      others[a].push_back(&lines[b]);
      others[b].push_back(&lines[a]);
    }
  }
  return others;
}

// The part of a window that is outside the line, or in another too, may hold another's voice. So a
// window counts only if it is mostly the line's own, and the more the purer it is.
Embedding VoiceOf(const Line& line, const std::vector<const Line*>& others,
                  const Observed& observed) {
  Embedding sum;
  for (const VoiceSample& sample : During(line, observed.voices())) {
    Speech inside;
    inside.set_start_ticks(std::max(line.start_ticks(), sample.start_ticks()));
    inside.set_end_ticks(std::min(line.end_ticks(), sample.end_ticks()));
    int64_t own = SharedTicks(line, sample);
    for (const Line* other : others) own -= std::max<int64_t>(SharedTicks(inside, *other), 0);
    const auto length = static_cast<float>(sample.end_ticks() - sample.start_ticks());
    const float purity = static_cast<float>(own) / length;
    if (purity >= 0.5F) Accumulate(sample.embedding(), length * std::pow(purity, 4.0F), sum);
  }
  return Normalised(std::move(sum));
}

// Counts of the searches for faces that fell in the line's speech.
struct Mouth {
  int appearance = 0;
  int seen = 0;
  int read = 0;
  int talking = 0;
};

void WatchMouths(const Line& line, const Memory& memory, HeardLine& heard) {
  const Observed& observed = memory.observed();
  const auto speech = During(line, observed.speech());
  const auto is_spoken = [&](int64_t ticks) {
    return ticks >= line.start_ticks() && ticks < line.end_ticks() &&
           std::ranges::any_of(
               speech,
               [&](const Speech& one) {
                 return ticks >= one.start_ticks() && ticks < one.end_ticks();
               });
  };
  const auto& searches = observed.face_search_ticks();
  const auto spoken =
      std::count_if(std::ranges::lower_bound(searches, line.start_ticks()),
                    std::ranges::lower_bound(searches, line.end_ticks()), is_spoken);

  // A character has one mouth, however many shots the line runs through.
  std::map<int, Mouth> mouths;
  const auto& appearances = memory.appearances();
  const int last_shot = ShotAt(memory, line.end_ticks() - 1);
  for (auto one = std::ranges::lower_bound(appearances, ShotAt(memory, line.start_ticks()), {},
                                           &Appearance::shot);
       one != appearances.end() && one->shot() <= last_shot; ++one) {
    const auto index = static_cast<int>(one - appearances.begin());
    Mouth& mouth = mouths[one->character() >= 0 ? one->character() : -1 - index];
    mouth.appearance = index;
    for (const int row : one->faces()) {
      if (!is_spoken(observed.faces(row).ticks())) continue;
      ++mouth.seen;
      if (observed.lips().empty() || !std::isfinite(observed.lips(row))) continue;
      ++mouth.read;
      mouth.talking += observed.lips(row) >= 0 ? 1 : 0;
    }
  }
  for (const auto& [owner, mouth] : mouths) {
    if (2 * (mouth.read - mouth.talking) < mouth.seen) heard.suspects.push_back(mouth.appearance);
  }
  std::erase_if(mouths, [&](const auto& entry) {
    const Mouth& mouth = entry.second;
    return mouth.talking < std::clamp<int64_t>(spoken, 1, 2) || 2 * mouth.talking < mouth.read ||
           3 * mouth.talking < spoken;
  });
  if (mouths.size() == 1) heard.talker = mouths.begin()->second.appearance;
}

}  // namespace

std::vector<HeardLine> HearLines(const Memory& memory) {
  const auto overlaps = FindOverlaps(memory);
  std::vector<HeardLine> lines;
  for (const Line& line : memory.lines()) {
    int64_t ticks = 0;
    for (const Speech& speech : During(line, memory.observed().speech()))
      ticks += SharedTicks(line, speech);
    HeardLine heard;
    heard.seconds = static_cast<float>(SecondsOf(memory.film(), ticks));
    heard.voice = VoiceOf(line, overlaps[lines.size()], memory.observed());
    WatchMouths(line, memory, heard);
    lines.push_back(std::move(heard));
  }
  return lines;
}

}  // namespace cineloom
