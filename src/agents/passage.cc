#include "agents/passage.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/time.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

using Entry = FilmIndex::Entry;

constexpr double kHandleSeconds = 0.25;
// Of a long shot, this much is kept on either side of the evidence.
constexpr double kLongShotSeconds = 25;
constexpr double kContextSeconds = 8;
// An exchange grows until it has this many lines and seconds, or the talk pauses.
constexpr size_t kExchangeLines = 6;
constexpr double kExchangeSeconds = 15;
constexpr double kPauseSeconds = 3;
constexpr double kTurnReachSeconds = 90;
constexpr int kMostRunOnLines = 2;
constexpr size_t kMostCitations = 3;

// The shots that a cue belongs to. Cue times are rough, so a slight overlap does not count.
Span ShotsOf(const FilmIndex& film, Span span) {
  const auto slight = [&](int shot) {
    const int64_t overlap = film.shots()[shot].Overlap(span);
    return overlap < film.Ticks(1) && 2 * overlap < film.shots()[shot].Length() &&
           3 * overlap < span.Length();
  };
  int first = film.ShotAt(span.start);
  int last = film.ShotAt(span.end - 1);
  if (first < last && slight(first)) ++first;
  if (first < last && slight(last)) --last;
  return film.shots()[first].Hull(film.shots()[last]);
}

// Whether the two lines are one sentence. Dots alone may be a voice trailing off.
bool RunsOn(const Entry& line, const Entry& next) {
  if (next.speaker != line.speaker || next.text.empty()) return false;
  if (line.text.ends_with(',') || line.text.ends_with("，")) return true;
  return (line.text.ends_with("...") || line.text.ends_with("…")) &&
         (next.text.starts_with("...") || next.text.starts_with("…") ||
          (next.text[0] >= 'a' && next.text[0] <= 'z'));
}

// Takes in the rest of each line that is mostly inside, and of the sentence that it leaves open.
Span FinishLines(const FilmIndex& film, Span span, bool always) {
  const std::vector<const Entry*> lines = film.LinesIn(span);
  const Entry* last = nullptr;
  Span finished = span;
  for (const Entry* line : lines) {
    if (2 * line->span.Overlap(span) < line->span.Length()) continue;
    finished = finished.Hull(line->span);
    last = line;
  }
  if (last == nullptr || (!always && DropSlivers(film, finished).end <= span.end)) return finished;
  for (int i = 0; i < kMostRunOnLines && last->next >= 0; ++i) {
    const Entry& next = film.entries()[last->next];
    if (!RunsOn(*last, next)) break;
    finished = finished.Hull(next.span);
    last = &next;
  }
  return finished;
}

// All that the line's speaker says before and after it, until someone else speaks.
Span Turn(const FilmIndex& film, const Entry& line) {
  Span turn = line.span;
  const int64_t reach = film.Ticks(kTurnReachSeconds);
  std::vector<const Entry*> lines = film.LinesIn({turn.start - reach, turn.end + reach});
  for (int direction = 0; direction < 2 && line.speaker >= 0; ++direction) {
    for (auto next = std::ranges::find(lines, &line); next != lines.end(); ++next) {
      if ((*next)->speaker != line.speaker ||
          turn.Overlap((*next)->span) < -film.Ticks(kPauseSeconds))
        break;
      turn = turn.Hull((*next)->span);
    }
    std::ranges::reverse(lines);
  }
  return turn;
}

// Adds the nearer neighbouring line, again and again.
Span GrowExchange(const FilmIndex& film, Span span, Span core) {
  const int64_t pause = film.Ticks(kPauseSeconds);
  for (;;) {
    const std::vector<const Entry*> inside = film.LinesIn(span);
    if (inside.empty() ||
        (inside.size() >= kExchangeLines && span.Length() >= film.Ticks(kExchangeSeconds))) {
      return span;
    }
    const Span talk = inside.front()->span.Hull(inside.back()->span);
    const Entry* nearest = nullptr;
    for (const Entry* line : film.LinesIn({talk.start - pause, talk.end + pause})) {
      if (span.Hull(line->span) == span) continue;
      if (nearest == nullptr || line->span.Overlap(core) > nearest->span.Overlap(core))
        nearest = line;
    }
    if (nearest == nullptr) return span;
    span = span.Hull(nearest->span);
  }
}

// Adds a breath at each end, up to the next line or cut. What is left of a shot comes too if
// slight.
Span AddHandles(const FilmIndex& film, Span span) {
  const int64_t handle = film.Ticks(kHandleSeconds);
  Span bounds = film.shots()[film.ShotAt(span.start)].Hull(film.shots()[film.ShotAt(span.end - 1)]);
  for (const Entry* line : film.LinesIn({span.start - 2 * handle, span.end + 2 * handle})) {
    if (line->span.start < span.start)
      bounds.start = std::clamp(line->span.end, bounds.start, span.start);
    if (line->span.end > span.end) bounds.end = std::clamp(line->span.start, span.end, bounds.end);
  }
  return {span.start - bounds.start < 2 * handle ? bounds.start : span.start - handle,
          bounds.end - span.end < 2 * handle ? bounds.end : span.end + handle};
}

Span ChooseSpan(const Match& match, Request::Extent extent) {
  const FilmIndex& film = *match.film;
  Span span = ShotsOf(film, match.core);
  if (extent == Request::Extent::kLine) {
    // A line that fills its shot is that shot, however rough its times.
    const Span line = match.label ? match.core.Within(span) : FinishLines(film, match.core, true);
    return AddHandles(film, DropSlivers(film, line));
  }
  if (span.Length() > film.Ticks(kLongShotSeconds)) {
    const int64_t context = film.Ticks(kContextSeconds);
    span = span.Within({match.core.start - context, match.core.end + context});
    span = FinishLines(film, span, false).Within(ShotsOf(film, match.core));
    for (const Entry* line : film.LinesIn(span)) {
      if (line->span.start < span.start && line->span.end <= match.core.start)
        span.start = line->span.end;
      if (line->span.end > span.end && line->span.start >= match.core.end)
        span.end = line->span.start;
    }
  }
  if (match.label) return span;
  span = FinishLines(film, span, false);
  if (extent == Request::Extent::kExchange) {
    span = GrowExchange(film, span.Hull(Turn(film, film.entries()[match.entries[0]])), match.core);
  }
  return AddHandles(film, DropSlivers(film, span));
}

// Draws a border between two passages of one film, `early` having the earlier evidence.
void Separate(Passage& early, Passage& late) {
  const FilmIndex& film = *early.film;
  const Span gap{early.core.end, late.core.start};
  const int64_t middle = gap.start + gap.Length() / 2;
  if (early.span.end > late.span.start) {
    int64_t border = std::max(middle, gap.end - film.Ticks(kHandleSeconds));
    if (early.span.end <= gap.end) border = early.span.end;
    if (late.span.start >= gap.start) border = late.span.start;
    early.Show(DropSlivers(film, {early.span.start, border}));
    late.Show(DropSlivers(film, {border, late.span.end}));
  }
  if (early.room.end <= late.room.start) return;
  const int64_t border = std::clamp(std::clamp(middle, late.room.start, early.room.end),
                                    early.span.end, late.span.start);
  early.room.end = border;
  late.room.start = border;
}

void SeparateIfApart(Passage& early, Passage& late) {
  if (early.film != late.film || early.core.start >= late.core.start) return;
  if (early.core.end > late.core.start) {
    // Evidence that is shared was asked for twice, unless only its outskirts are.
    if (early.focus.end > late.focus.start) return;
    early.core.end = std::clamp(late.core.start, early.focus.end, late.focus.start);
    late.core.start = early.core.end;
  }
  Separate(early, late);
}

void ClearTransitions(Passage& passage, bool start, bool end) {
  const FilmIndex& film = *passage.film;
  const auto clear = [&](Span span) {
    const Span into = film.TransitionInto(film.ShotAt(span.start));
    const Span out = film.TransitionInto(film.ShotAt(span.end - 1) + 1);
    Span clean = span;
    if (start && into.Length() > 0) clean.start = std::max(span.start, into.end);
    if (end && out.Length() > 0) clean.end = std::min(span.end, out.start);
    return clean.Length() >= film.Ticks(kSliverSeconds) ? clean : span;
  };
  passage.room = clear(passage.room);
  passage.Show(clear(passage.span));
}

// Each passage is parted from those whose evidence comes next in its film, and so from all later.
void SeparateAll(std::vector<Passage>& passages) {
  std::map<const FilmIndex*, std::vector<Passage*>> films;
  for (Passage& passage : passages) films[passage.film].push_back(&passage);
  for (auto& [film, sorted] : films) {
    std::ranges::stable_sort(sorted, {}, [](const Passage* one) { return one->core.start; });
    for (auto early = sorted.begin(); early != sorted.end(); ++early) {
      int64_t horizon = film->Whole().end;
      for (auto late = early + 1; late != sorted.end() && (*late)->core.start <= horizon; ++late) {
        SeparateIfApart(**early, **late);
        if ((*late)->core.start >= (*early)->core.end)
          horizon = std::min(horizon, (*late)->core.end);
      }
    }
  }
}

}  // namespace

bool Continues(const Passage& before, const Passage& after) {
  return before.film == after.film && before.span.end == after.span.start;
}

bool IsBlended(const FilmIndex& film, int64_t ticks) {
  const int shot = film.ShotAt(ticks);
  const auto inside = [&](Span span) { return span.start < ticks && ticks < span.end; };
  return inside(film.TransitionInto(shot)) || inside(film.TransitionInto(shot + 1));
}

void TrimLongShots(Passage& passage) {
  if (passage.citations.empty() || passage.given.Length() > 0) return;
  const FilmIndex& film = *passage.film;
  Span cited = passage.citations[0].span;
  for (const Citation& citation : passage.citations) cited = cited.Hull(citation.span);
  const int64_t context = film.Ticks(kContextSeconds);
  Span span = passage.span;
  const Span first = span.Within(film.shots()[film.ShotAt(span.start)]);
  const Span last = span.Within(film.shots()[film.ShotAt(span.end - 1)]);
  if (first.Length() > film.Ticks(kLongShotSeconds)) {
    span.start = std::clamp(cited.start - context, first.start, first.end - context);
  }
  if (last.Length() > film.Ticks(kLongShotSeconds)) {
    span.end = std::clamp(cited.end + context, last.start + context, last.end);
  }
  passage.Show(span);
}

void Passage::Confine(Span bounds) {
  room = room.Within(bounds);
  Show(span.Within(bounds));
}

void Passage::Show(Span shown) {
  span = shown;
  room = room.Hull(span);
  core = core.Overlap(span) > 0 ? core.Within(span) : span;
  focus = focus.Overlap(core) > 0 ? focus.Within(core) : core;
}

Span DropSlivers(const FilmIndex& film, Span span) {
  const int64_t sliver = film.Ticks(kSliverSeconds);
  const Span first = film.shots()[film.ShotAt(span.start)];
  const Span last = film.shots()[film.ShotAt(span.end - 1)];
  if (first == last) return span;
  Span kept = span;
  if (span.start > first.start && first.end - span.start < sliver) kept.start = first.end;
  if (span.end < last.end && span.end - last.start < sliver) kept.end = last.start;
  if (kept.Length() > 0) return kept;
  return span.Within(span.Overlap(first) >= span.Overlap(last) ? first : last);
}

std::string Cite(const FilmIndex& film, int entry) {
  const Entry& cue = film.entries()[entry];
  std::string kind = cue.kind == Entry::Kind::kDescription ? "description" : "line";
  if (cue.speaker >= 0 && cue.speaker < film.memory().characters_size()) {
    kind = film.memory().characters(cue.speaker).name();
  }
  if (cue.kind == Entry::Kind::kAppearance)
    return fmt::format("{} is seen at {}", kind, FormatClock(film.Seconds(cue.span.start)));
  return fmt::format("{} at {}: \"{}\"", kind, FormatClock(film.Seconds(cue.span.start)), cue.text);
}

Passage FrameSpan(const FilmIndex& film, Span span, std::string evidence) {
  Passage passage;
  passage.film = &film;
  passage.focus = passage.core = passage.span = passage.room = span;
  passage.evidence = std::move(evidence);
  return passage;
}

Passage FrameMatch(const Match& match, Request::Extent extent) {
  const FilmIndex& film = *match.film;
  Passage passage = FrameSpan(film, match.core, Cite(film, match.entries[0]));
  std::vector<int> cited = match.entries;
  for (const int entry : match.support) {
    if (std::ranges::count(cited, entry) == 0) cited.push_back(entry);
  }
  for (size_t i = 1; i < std::min(cited.size(), kMostCitations); ++i) {
    passage.evidence += "; " + Cite(film, cited[i]);
  }
  passage.focus = match.focus;
  const Span span = ChooseSpan(match, extent);
  passage.room =
      film.scenes()[film.SceneAt(span.start)].Hull(film.scenes()[film.SceneAt(span.end - 1)]);
  passage.Show(span);
  return passage;
}

void Exclude(const std::vector<Passage>& excluded, std::vector<Passage>& passages) {
  for (const Passage& hole : excluded) {
    std::vector<Passage> kept;
    for (Passage& passage : passages) {
      if (passage.film != hole.film || passage.room.Overlap(hole.span) <= 0) {
        kept.push_back(std::move(passage));
        continue;
      }
      const Span whole = hole.film->Whole();
      for (const Span side : {Span{whole.start, hole.span.start}, Span{hole.span.end, whole.end}}) {
        const int64_t least = std::min(passage.span.Length(), hole.film->Ticks(kSliverSeconds));
        if (passage.core.Overlap(side) <= 0 || passage.span.Overlap(side) < least) continue;
        kept.push_back(passage);
        kept.back().Confine(side);
        if (hole.given.Length() > 0) kept.back().given = passage.given.Within(side);
        kept.back().Show(DropSlivers(*hole.film, kept.back().span));
      }
    }
    passages = std::move(kept);
  }
}

void Tidy(std::vector<Passage>& passages) {
  SeparateAll(passages);
  // A transition that is shown whole, between the shots that it joins, stays.
  bool joined = false;
  for (size_t i = 0; i < passages.size(); ++i) {
    const bool joins = i + 1 < passages.size() && Continues(passages[i], passages[i + 1]);
    if (!passages[i].exact) ClearTransitions(passages[i], !joined, !joins);
    joined = joins;
  }
}

}  // namespace cineloom
