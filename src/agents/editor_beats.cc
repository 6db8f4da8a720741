#include "agents/editor_beats.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace cineloom {
namespace {

// How many beats earlier or later a cut may go.
constexpr int kBeatsOfReach = 3;
// In seconds of footage that are as bad to lose.
constexpr double kBrokenWordCost = 3;

// How far clip `index` may grow.
Span RoomToGrow(const Cut& cut, size_t index, std::span<const Passage> excluded) {
  const std::vector<Clip>& clips = cut.timeline.clips;
  const Passage& passage = cut.passages[cut.passage_of_clip[index]];
  const FilmIndex& film = *passage.film;
  const Clip& clip = clips[index];
  const Span own{clip.start.ticks, clip.end.ticks};
  Span room = film.shots()[clip.shot];
  const auto avoid = [&](Span other) {
    if (other.Length() <= 0) return;
    if (other.start < own.start) room.start = std::max(room.start, other.end);
    if (other.end > own.end) room.end = std::min(room.end, other.start);
  };
  avoid(film.TransitionInto(clip.shot));
  avoid(film.TransitionInto(clip.shot + 1));
  for (const Passage& hole : excluded) {
    if (hole.film == &film) avoid(hole.span);
  }
  for (const Clip& other : clips) {
    if (other.film == clip.film) avoid({other.start.ticks, other.end.ticks});
  }
  if (passage.IsGiven(own.start)) room.start = own.start;
  if (passage.IsGiven(own.end)) room.end = own.end;
  return room.Hull(own);
}

bool BreaksNewWord(const SpeechMap& speech, Span before, Span after) {
  return (after.start != before.start && speech.Breaks(after.start)) ||
         (after.end != before.end && speech.Breaks(after.end));
}

// The edit may have a longest length, so the last clip gives up what the others gained.
void ShortenLastClip(Cutter& cutter, double seconds, Cut& cut) {
  Clip& last = cut.timeline.clips.back();
  const FilmIndex& film = *cut.passages[cut.passage_of_clip.back()].film;
  if (last.Length().Seconds() - seconds < kSliverSeconds) return;
  const int64_t end = cutter.Snap(film, last.end.ticks - film.Ticks(seconds));
  if (end > last.start.ticks && !cutter.SpeechOf(film).Breaks(end)) last.end.ticks = end;
}

}  // namespace

void MoveCutsToBeats(Cutter& cutter, std::span<const Passage> excluded, Cut& cut) {
  const Music music = cut.timeline.dressing.music.value_or(Music());
  const double beat = 60 / music.bpm;
  const double first_beat = music.beat_offset.Seconds() - music.offset.Seconds();
  // Where the clips so far end, and where they ended before.
  double now = cut.timeline.Lead().Seconds();
  double before = now;
  for (size_t i = 0; i + 1 < cut.timeline.clips.size(); ++i) {
    Clip& clip = cut.timeline.clips[i];
    const FilmIndex& film = *cut.passages[cut.passage_of_clip[i]].film;
    const SpeechMap& speech = cutter.SpeechOf(film);
    const Span own{clip.start.ticks, clip.end.ticks};
    const Span room = RoomToGrow(cut, i, excluded);
    const double seconds = film.Seconds(own.Length());
    before += seconds;

    Span best = own;
    double least = std::numeric_limits<double>::infinity();
    const double nearest = std::round((now + seconds - first_beat) / beat);
    for (int step = -kBeatsOfReach; step <= kBeatsOfReach; ++step) {
      const double length = first_beat + (nearest + step) * beat - now;
      if (length < std::min(kSliverSeconds - 0.03, seconds - 0.03) || length <= 0) continue;
      const int64_t ticks = film.Ticks(length);
      for (const Span wanted : {Span{own.start, own.start + ticks}, {own.end - ticks, own.end}}) {
        // It may miss the room by a frame, which is still on the beat.
        if (wanted.Within(room).Length() < ticks - film.Ticks(0.04)) continue;
        const Span span = cutter.Snap(film, wanted.Within(room));
        // Making up for what earlier clips lost keeps the edit's length.
        const double cost = std::abs(length - seconds) / 2 + std::abs(now + length - before) +
                            (BreaksNewWord(speech, own, span) ? kBrokenWordCost : 0);
        if (cost >= least || span.Within(room) != span) continue;
        least = cost;
        best = span;
      }
    }
    clip.start.ticks = best.start;
    clip.end.ticks = best.end;
    now += film.Seconds(best.Length());
  }
  if (now > before) ShortenLastClip(cutter, now - before, cut);
}

}  // namespace cineloom
