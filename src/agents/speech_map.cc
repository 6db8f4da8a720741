#include "agents/speech_map.h"

#include <algorithm>

namespace cineloom {
namespace {

// Subtitles come and go up to this long before or after their speech.
constexpr double kCueLagSeconds = 1;
// If less of a line was heard, the detector missed it, as it may under music.
constexpr double kLeastHeardShare = 0.2;
// A cut this near to a run's edge is at that edge: anywhere, and where the film itself cuts, whose
// editor is believed over our rough times.
constexpr double kEdgeSlackSeconds = 0.05;
constexpr double kHeardSlackAtCutSeconds = 0.15;
constexpr double kLineSlackAtCutSeconds = 0.3;

}  // namespace

SpeechMap::SpeechMap(const FilmIndex& film, const std::vector<std::pair<int64_t, int64_t>>& heard)
    : film_(film) {
  const int64_t lag = film.Ticks(kCueLagSeconds);
  for (const FilmIndex::Entry* entry : film.LinesIn(film.Whole())) {
    const Span line = entry->span;
    const size_t before = runs_.size();
    int64_t covered = 0;
    auto voice = std::ranges::upper_bound(heard, line.start, {},
                                          [](const auto& stretch) { return stretch.second; });
    for (; voice != heard.end() && voice->first < line.end; ++voice) {
      // In talk without a pause, the edge of a line is the best guess at that of a word.
      const Span run{voice->first < line.start - lag ? line.start : voice->first,
                     voice->second > line.end + lag ? line.end : voice->second};
      runs_.push_back({run, run == Span{voice->first, voice->second}});
      covered += run.Overlap(line);
    }
    if (film.Seconds(covered) < kLeastHeardShare * film.Seconds(line.Length())) {
      runs_.resize(before);
      runs_.push_back({line, false});
    }
  }
  std::ranges::stable_sort(runs_, {}, [](const Run& run) { return run.span.start; });
  for (const Run& run : runs_) longest_ = std::max(longest_, run.span.Length());
}

std::vector<SpeechMap::Run>::const_iterator SpeechMap::FirstThatMayReach(int64_t ticks) const {
  return std::ranges::lower_bound(runs_, ticks - longest_, {},
                                  [](const Run& run) { return run.span.start; });
}

bool SpeechMap::Breaks(int64_t ticks) const {
  if (ticks >= film_.Whole().end) return false;
  const bool at_cut = film_.shots()[film_.ShotAt(ticks)].start == ticks;
  for (auto run = FirstThatMayReach(ticks); run != runs_.end() && run->span.start < ticks; ++run) {
    const double at_cut_slack = run->heard ? kHeardSlackAtCutSeconds : kLineSlackAtCutSeconds;
    const int64_t depth = std::min(ticks - run->span.start, run->span.end - ticks);
    if (depth > film_.Ticks(at_cut ? at_cut_slack : kEdgeSlackSeconds)) return true;
  }
  return false;
}

std::vector<Span> SpeechMap::RunsIn(Span span) const {
  std::vector<Span> found;
  auto run = FirstThatMayReach(span.start);
  for (; run != runs_.end() && run->span.start < span.end; ++run) {
    if (run->span.end > span.start) found.push_back(run->span);
  }
  return found;
}

}  // namespace cineloom
