#include "agents/cutter.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "memory/corpus.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"
#include "timeline/playing_rate.h"

namespace cineloom {
namespace {

// Of a stage's many passages, fewer are kept rather than have each be shorter than this. Once some
// must go anyway, the rest get time enough to be taken in.
constexpr double kShortestSeconds = 0.5;
constexpr double kMontageSeconds = 2;
constexpr double kCueSlackSeconds = 0.3;
constexpr double kRoundingErrorSeconds = 1e-6;

double Total(const std::vector<Passage>& passages, Span Passage::* level = &Passage::span) {
  double total = 0;
  for (const Passage& passage : passages) total += passage.film->Seconds((passage.*level).Length());
  return total;
}

// Gives each passage its `inner` span, if any, and an equal part of the time that is left, up to
// its `outer` span.
std::vector<double> Share(const std::vector<Passage>& passages, double goal, Span Passage::* inner,
                          Span Passage::* outer) {
  std::vector<double> shares;
  std::vector<std::pair<double, size_t>> spare;
  for (const Passage& passage : passages) {
    shares.push_back(inner == nullptr ? 0 : passage.film->Seconds((passage.*inner).Length()));
    spare.emplace_back(passage.film->Seconds((passage.*outer).Length()) - shares.back(),
                       spare.size());
    goal -= shares.back();
  }
  std::ranges::sort(spare);
  for (size_t i = 0; i < spare.size(); ++i) {
    const double part = std::min(spare[i].first, goal / static_cast<double>(spare.size() - i));
    shares[spare[i].second] += part;
    goal -= part;
  }
  return shares;
}

// Context goes before evidence does, and the best cue last of all.
std::vector<double> Allot(const std::vector<Passage>& passages, double goal) {
  Span Passage::* inner = nullptr;
  for (Span Passage::* outer : {&Passage::focus, &Passage::core, &Passage::span}) {
    if (goal <= Total(passages, outer)) return Share(passages, goal, inner, outer);
    inner = outer;
  }
  return Share(passages, goal, inner, &Passage::room);
}

// Keeps passages at even steps, and the first of every stage.
void Thin(std::vector<Passage>& passages, double share) {
  std::vector<Passage> kept;
  double due = 0;
  for (Passage& passage : passages) {
    due += share;
    if (due < 1 && !kept.empty() && kept.back().stage_number == passage.stage_number) continue;
    due -= 1;
    kept.push_back(std::move(passage));
  }
  passages = std::move(kept);
}

// How bad it is to cut at that time.
double CutCost(const FilmIndex& film, int64_t ticks) {
  const int shot = film.ShotAt(ticks);
  // Cue times are rough, so a line that barely crosses a cut is taken to end at it.
  const int64_t slack = film.shots()[shot].start == ticks ? film.Ticks(kCueSlackSeconds) : 0;
  const bool spoken = !film.LinesIn({ticks + slack, ticks - slack}).empty();
  return (IsBlended(film, ticks) ? 2 : 0) + (spoken ? 1 : 0);
}

// The best stretch of that length within `outer`: it should hold `inner` and have clean ends.
Span PlaceWithin(const FilmIndex& film, Span inner, Span outer, int64_t length) {
  const int64_t centred = inner.start - std::max<int64_t>(0, length - inner.Length()) / 2;
  std::vector<int64_t> edges = {inner.start, inner.end};
  const Span near{inner.end - length, inner.start + length};
  for (const FilmIndex::Entry* line : film.LinesIn(near)) {
    edges.insert(edges.end(), {line->span.start, line->span.end});
  }
  const int64_t sliver = film.Ticks(kSliverSeconds + 0.05);
  for (int shot = film.ShotAt(near.start); shot <= film.ShotAt(near.end); ++shot) {
    const int64_t cut = film.shots()[shot].start;
    edges.insert(edges.end(), {cut, cut - sliver, cut + sliver});
  }
  const auto at = [&](int64_t start) {
    start = std::clamp(start, outer.start, outer.end - length);
    return Span{start, start + length};
  };
  const auto cost = [&](Span span) {
    // A line that is broken off is still understood better than one that is joined late.
    return 1.5 * CutCost(film, span.start) + CutCost(film, span.end) +
           (DropSlivers(film, span) == span ? 0 : 10) +
           4 * film.Seconds(inner.Length() - span.Overlap(inner)) +
           0.01 * film.Seconds(std::abs(span.start - centred));
  };
  Span best = at(centred);
  for (const int64_t edge : edges) {
    for (const Span span : {at(edge), at(edge - length)}) {
      if (cost(span) < cost(best)) best = span;
    }
  }
  return best;
}

// Gives up the broken lines at the ends, which is open only to an edit that may be shorter.
Span DropBrokenLines(const FilmIndex& film, Span span, Span focus) {
  for (const FilmIndex::Entry* line : film.LinesIn(span)) {
    if (line->span.start < span.start && line->span.end <= focus.start) span.start = line->span.end;
    if (line->span.end > span.end && line->span.start >= focus.end) span.end = line->span.start;
  }
  return span;
}

// A held picture plays as many frames, and any other as one.
Span PlayedFrameAt(const FilmIndex& film, Span picture, int64_t ticks) {
  if (film.Seconds(picture.Length()) <= kHeldSeconds) return picture;
  const Media& media = film.memory().media();
  const Rational period = PlayingRate({media.rate_num(), media.rate_den()}).Inverse();
  const int64_t count =
      std::max<int64_t>(Time{picture.Length(), TickOf(film.memory().film())}.In(period), 1);
  const Rational step{picture.Length(), count};
  const int64_t index = Time{ticks - picture.start, {}}.In(step, Rounding::kDown);
  const auto edge = [&](int64_t at) {
    return picture.start + Time{at, step}.In({}, Rounding::kUp);
  };
  return {edge(index), edge(index + 1)};
}

}  // namespace

int64_t Cutter::Snap(const FilmIndex& film, int64_t ticks, Rounding rounding) {
  std::vector<int64_t>& frames = boundaries_[&film];
  if (frames.empty()) {
    frames = corpus_.FrameTicks(film.id());
    frames.push_back(film.Whole().end);
  }
  const auto up = std::ranges::lower_bound(frames, ticks);
  if (up == frames.end()) return frames.back();
  if (*up == ticks || up == frames.begin()) return *up;
  const Span frame = PlayedFrameAt(film, {up[-1], *up}, ticks);
  if (frame.start == ticks || rounding == Rounding::kDown) return frame.start;
  return rounding == Rounding::kNearest && ticks - frame.start < frame.end - ticks ? frame.start
                                                                                   : frame.end;
}

Span Cutter::Snap(const FilmIndex& film, Span span) {
  const int64_t start =
      std::min(Snap(film, span.start), Snap(film, film.Whole().end - 1, Rounding::kDown));
  return {start, std::max(Snap(film, span.end), Snap(film, start + 1, Rounding::kUp))};
}

void Cutter::Resize(Passage& passage, double seconds, Rounding rounding) {
  const FilmIndex& film = *passage.film;
  const int64_t length = std::clamp<int64_t>(film.Ticks(seconds), 1, passage.room.Length());
  if (length == passage.span.Length()) return;
  const std::array levels = {passage.focus, passage.core, passage.span, passage.room};
  size_t level = 0;
  while (levels[level].Length() < length) ++level;
  // Trimming may shift within all that is shown, to find clean ends.
  const Span outer = levels[std::max<size_t>(level, 2)];
  Span span = PlaceWithin(film, levels[level == 0 ? 0 : level - 1], outer, length);
  span.start = Snap(film, span.start);
  span.end = std::min(outer.end, Snap(film, span.start + length, rounding));
  passage.Show(Snap(film, DropSlivers(film, Snap(film, span))));
}

std::vector<std::string> Cutter::Fit(const Length& length, std::vector<Passage>& passages) {
  for (Passage& passage : passages) {
    passage.room = Snap(*passage.film, passage.room);
    passage.Show(Snap(*passage.film, passage.span));
  }
  if (length.target == 0.0 || (length.min && length.max && *length.min > *length.max)) {
    throw Error(ErrorKind::kBadInput,
                "no edit can have the length that is asked for; give another");
  }
  const double natural = Total(passages);
  double goal = std::max(length.target.value_or(natural), length.min.value_or(0));
  goal = std::min(goal, length.max.value_or(goal));
  if (std::abs(goal - natural) < kRoundingErrorSeconds) return {};

  std::vector<std::string> warnings;
  const size_t count = passages.size();
  if (const double each = goal / static_cast<double>(count);
      goal < natural && each < kShortestSeconds) {
    const double usual = natural / static_cast<double>(count);
    Thin(passages, each / std::clamp(usual / 2, kShortestSeconds, kMontageSeconds));
  }
  if (passages.size() < count) {
    warnings.push_back(fmt::format("{:g} s leave time for only {} of the {} passages found", goal,
                                   passages.size(), count));
  }
  Rounding rounding = goal == length.min ? Rounding::kUp : Rounding::kNearest;
  if (goal == length.max) rounding = Rounding::kDown;
  // What one passage cannot use passes to the next, and in the end to any that can.
  const std::vector<double> shares = Allot(passages, goal);
  double spare = 0;
  for (size_t i = 0; i < passages.size(); ++i) {
    Resize(passages[i], shares[i] + spare, rounding);
    spare += shares[i] - passages[i].Seconds();
  }
  for (Passage& passage : passages) {
    const double before = passage.Seconds();
    if (spare < 0 || rounding != Rounding::kDown || length.target) {
      Resize(passage, before + spare, rounding);
    }
    spare -= passage.Seconds() - before;
  }
  for (Passage& passage : passages) {
    if (length.target || length.min) break;
    const Span whole_lines = DropBrokenLines(*passage.film, passage.span, passage.focus);
    passage.Show(Snap(*passage.film, DropSlivers(*passage.film, whole_lines)));
  }

  if (length.max && Total(passages) > *length.max + kRoundingErrorSeconds) {
    throw Error(
        ErrorKind::kBadInput,
        fmt::format("{:g} s cannot hold a frame of every stage; allow more time", *length.max));
  }
  return warnings;
}

const SpeechMap& Cutter::SpeechOf(const FilmIndex& film) {
  const auto found = speech_.find(&film);
  if (found != speech_.end()) return found->second;
  return speech_.try_emplace(&film, film, corpus_.SpeechTicks(film.id())).first->second;
}

}  // namespace cineloom
