#include "memory/evidence.h"

#include <algorithm>

#include "memory/shot_times.h"

namespace cineloom {
namespace {

void AddOnce(int row, std::vector<int>& rows) {
  if (row >= 0 && std::ranges::count(rows, row) == 0) rows.push_back(row);
}

// Cue times are rough, so a shot that one only grazes does not count. At least one shot does.
template <typename Timed>
std::vector<int> ShotsOf(const Memory& memory, const Timed& timed) {
  std::vector<int> shots;
  const int last = ShotAt(memory, timed.end_ticks() - 1);
  for (int row = ShotAt(memory, timed.start_ticks()); row <= last; ++row) {
    const Shot& shot = memory.shots(row);
    const int64_t shared = SharedTicks(shot, timed);
    if (shared > 0 && shared * 4 >= std::min(SharedTicks(shot, shot), SharedTicks(timed, timed)))
      shots.push_back(row);
  }
  if (shots.empty() && timed.start_ticks() < memory.film().duration_ticks())
    shots.push_back(ShotAt(memory, timed.start_ticks()));
  return shots;
}

}  // namespace

std::vector<Evidence> GatherEvidence(const Memory& memory) {
  std::vector<Evidence> shots(memory.shots_size());
  for (const Appearance& one : memory.appearances())
    AddOnce(one.character(), shots[one.shot()].seen);
  for (int row = 0; row < memory.key_frames_size(); ++row)
    shots[memory.key_frames(row).shot()].key_frames.push_back(row);
  for (int row = 0; row < memory.cues_size(); ++row) {
    const Cue& cue = memory.cues(row);
    if (memory.tracks(cue.track()).role() != Track::DESCRIPTION) continue;
    for (const int shot : ShotsOf(memory, cue)) shots[shot].notes.push_back(row);
  }
  for (int row = 0; row < memory.lines_size(); ++row) {
    for (const int shot : ShotsOf(memory, memory.lines(row))) {
      shots[shot].lines.push_back(row);
      AddOnce(memory.lines(row).character(), shots[shot].speakers);
    }
  }
  return shots;
}

Evidence Joined(std::span<const Evidence> shots) {
  Evidence all;
  for (const Evidence& shot : shots) {
    for (const int row : shot.seen) AddOnce(row, all.seen);
    for (const int row : shot.speakers) AddOnce(row, all.speakers);
  }
  for (const auto member : {&Evidence::lines, &Evidence::notes, &Evidence::key_frames}) {
    std::vector<int>& rows = all.*member;
    for (const Evidence& shot : shots)
      rows.insert(rows.end(), (shot.*member).begin(), (shot.*member).end());
    std::ranges::sort(rows);
    rows.erase(std::ranges::unique(rows).begin(), rows.end());
  }
  return all;
}

}  // namespace cineloom
