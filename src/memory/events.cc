#include "memory/events.h"

#include <algorithm>
#include <set>
#include <vector>

#include "memory/embeddings.h"
#include "perceive/palette.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

// A scene cuts back and forth among a few views, so shots this far apart are still compared.
constexpr int kShotsCompared = 3;
// Below this, the shots on the two sides of a boundary are taken for different places.
constexpr float kLeastBond = 0.6F;
constexpr int64_t kShortestSeconds = 5;
constexpr int64_t kLongestSeconds = 180;
constexpr int64_t kPauseSeconds = 1;

// Whether speech runs up to `ticks` and goes on after it.
bool TalkSpans(const Memory& memory, int64_t ticks) {
  const auto& lines = memory.lines();
  const auto next = std::ranges::lower_bound(lines, ticks, {}, &Line::start_ticks);
  if (next == lines.begin()) return false;
  const int64_t spoken_until = std::prev(next)->end_ticks();
  const int64_t pause = kPauseSeconds * memory.film().ticks_per_second();
  return spoken_until > ticks + pause ||
         (next != lines.end() && next->start_ticks() - spoken_until <= pause);
}

auto SceneryOf(const Memory& memory, const Shot& shot) {
  const auto& scenery = memory.observed().scenery();
  return std::ranges::subrange(
      std::ranges::lower_bound(scenery, shot.start_ticks(), {}, &Scenery::ticks),
      std::ranges::lower_bound(scenery, shot.end_ticks(), {}, &Scenery::ticks));
}

// By colour, and where both were embedded, as much by what they show.
float Resemblance(const Memory& memory, const Shot& a, const Shot& b) {
  const float colour = PaletteOverlap(a.palette(), b.palette());
  if (SceneryOf(memory, a).empty() || SceneryOf(memory, b).empty()) return colour;
  float content = -1;
  for (const Scenery& one : SceneryOf(memory, a)) {
    for (const Scenery& other : SceneryOf(memory, b))
      content = std::max(content, Similarity(one.embedding(), other.embedding()));
  }
  return (colour + kLeastBond + content - memory.observed().likeness().scenery()) / 2;
}

// How strongly `shot` belongs with those before it.
float Bond(const Memory& memory, int shot) {
  const auto& shots = memory.shots();
  float bond = 0;
  for (int a = std::max(shot - kShotsCompared, 0); a < shot; ++a) {
    for (int b = shot; b < std::min(shot + kShotsCompared, shots.size()); ++b) {
      bond = std::max(bond, Resemblance(memory, shots[a], shots[b]));
    }
  }
  if (shots[shot].transition() == Shot::FADE) bond -= 0.5F;
  if (shots[shot].transition() == Shot::DISSOLVE) bond -= 0.15F;
  if (TalkSpans(memory, shots[shot].start_ticks())) bond += 0.25F;
  return bond;
}

}  // namespace

void GroupEvents(Memory& memory) {
  const int count = memory.shots_size();
  const int64_t second = memory.film().ticks_per_second();
  const auto start_of = [&](int shot) {
    return shot < count ? memory.shots(shot).start_ticks() : memory.film().duration_ticks();
  };
  std::vector<std::pair<float, int>> bonds;
  for (int shot = 1; shot < count; ++shot) bonds.emplace_back(Bond(memory, shot), shot);
  std::ranges::sort(bonds);

  // Break the weakest bonds first, so that they win where two are too close for both to break.
  std::set<int> starts{0, count};
  for (const auto& [bond, shot] : bonds) {
    const auto next = starts.upper_bound(shot);
    const int64_t before = start_of(shot) - start_of(*std::prev(next));
    const int64_t after = start_of(*next) - start_of(shot);
    if (std::min(before, after) < kShortestSeconds * second) continue;
    if (bond < kLeastBond || before + after > kLongestSeconds * second) starts.insert(shot);
  }

  memory.clear_events();
  for (auto start = starts.begin(); *start < count; ++start) {
    const int end = *std::next(start);
    Event& event = *memory.add_events();
    event.set_start_ticks(start_of(*start));
    event.set_end_ticks(start_of(end));
    event.set_first_shot(*start);
    event.set_shot_count(end - *start);
  }
}

}  // namespace cineloom
