#include "agents/clean_cuts.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <map>
#include <optional>
#include <set>

namespace cineloom {
namespace {

// An end moves no further than this at a time.
constexpr double kMoveReachSeconds = 10;
// Room for a word to begin or die away.
constexpr double kBreathSeconds = 0.12;
// Less of a shot is no flash, but still better left out.
constexpr double kStubSeconds = 1;
constexpr double kTimeEpsilon = 1e-7;

// The costs of a second: that an end moves; that a target is missed by; of evidence that is lost;
// and beyond a limit, at first, when another end may yet make up for it, and in the end.
constexpr double kMoveCost = 0.3;
constexpr double kDriftCost = 0.5;
constexpr double kCoreCost = 0.5;
constexpr double kFocusCost = 2;
constexpr double kLenientExcessCost = 3;
constexpr double kFirmExcessCost = 100;
// Of ending on a stub or on a shot that was not chosen, and of leaving no breath beside a word.
constexpr double kStrayShotCost = 0.4;
constexpr double kNoBreathCost = 0.1;

// The time that some passages take together, and may.
struct TimeAccount {
  double total = 0;
  double least = 0;
  double most = 0;
  std::optional<double> target;

  double Excess(double change) const {
    return std::max(
        {0.0, least - kTimeEpsilon - total - change, total + change - most - kTimeEpsilon});
  }
};

// Where footage starts and ends that no passage may grow into.
struct Fences {
  std::multiset<int64_t> starts;
  std::multiset<int64_t> ends;
};

class EndMover {
 public:
  EndMover(Cutter& cutter, const CutRules& rules, std::vector<Passage>& passages)
      : cutter_(cutter), rules_(rules), passages_(passages), accounts_of_(passages.size()) {
    for (const Passage& hole : rules.excluded) Fence(hole);
    for (const Passage& passage : passages) {
      if (!passage.may_repeat) Fence(passage);
    }
    OpenAccounts();
  }

  // Moves the faulty ends, and returns whether it moved any.
  bool MoveFaulty(double excess_cost) {
    bool moved = false;
    // One end may free the footage, or the time, that another needs.
    for (int pass = 0; pass < 2; ++pass) {
      ForEachEnd([&](size_t i, End end) {
        if (IsFaulty(*passages_[i].film, passages_[i].span, end))
          moved |= Move(i, end, excess_cost);
      });
    }
    return moved;
  }

  // Moves sound ends to other sound places, where that brings the lengths nearer.
  void Balance() {
    ForEachEnd([&](size_t i, End end) {
      if (!accounts_of_[i].empty() && !IsFaulty(*passages_[i].film, passages_[i].span, end)) {
        Move(i, end, kFirmExcessCost);
      }
    });
  }

  bool KeepsLengths() const {
    return std::ranges::none_of(accounts_, [](const auto& one) { return one.Excess(0) > 0; });
  }

 private:
  using End = int64_t Span::*;

  void Fence(const Passage& passage) {
    fences_[passage.film].starts.insert(passage.span.start);
    fences_[passage.film].ends.insert(passage.span.end);
  }

  void OpenAccounts() {
    std::map<std::string, std::vector<size_t>> members;
    for (size_t i = 0; i < passages_.size(); ++i) {
      members[""].push_back(i);
      for (const std::string& group : GroupsOf(passages_[i])) members[group].push_back(i);
    }
    const std::vector<std::string> whole = {""};
    for (const LengthDemand& demand : rules_.lengths) {
      for (const std::string& group : demand.groups.empty() ? whole : demand.groups) {
        TimeAccount account{0, demand.Least(), demand.Most(), demand.length.target};
        for (const size_t i : members[group]) {
          account.total += passages_[i].Seconds();
          accounts_of_[i].push_back(accounts_.size());
        }
        // A length that the footage cannot fill is lost already.
        if (account.total < account.least - kTimeEpsilon)
          account = {account.total, 0, account.most, {}};
        account.most = std::max(account.most, account.total);
        accounts_.push_back(account);
      }
    }
  }

  template <typename Use>
  void ForEachEnd(const Use& use) {
    for (size_t i = 0; i < passages_.size(); ++i) {
      const Passage& passage = passages_[i];
      if (!passage.IsGiven(passage.span.end) &&
          (i + 1 == passages_.size() || !Continues(passage, passages_[i + 1]))) {
        use(i, &Span::end);
      }
      if (!passage.IsGiven(passage.span.start) &&
          (i == 0 || !Continues(passages_[i - 1], passage))) {
        use(i, &Span::start);
      }
    }
  }

  static Span ShotAtEnd(const FilmIndex& film, Span span, End end) {
    return film.shots()[film.ShotAt(end == &Span::start ? span.start : span.end - 1)];
  }

  bool IsFaulty(const FilmIndex& film, Span span, End end) {
    const Span shot = ShotAtEnd(film, span, end);
    const Span clip = span.Within(shot);
    const bool flash = clip != shot && film.Seconds(clip.Length()) < rules_.shortest_clip_seconds;
    return flash || cutter_.SpeechOf(film).Breaks(span.*end);
  }

  // How far the passage may reach. To finish a word it may leave its scene; to gain time it may
  // not.
  Span Bounds(const Passage& passage, End end, bool faulty) {
    const FilmIndex& film = *passage.film;
    const Span span = passage.span;
    const int64_t reach = film.Ticks(kMoveReachSeconds);
    Span bounds = Span{span.start - reach, span.end + reach}.Within(film.Whole());
    if (passage.given.Length() > 0) {
      bounds = bounds.Within(passage.room.Hull(passage.given));
    } else if (!faulty) {
      bounds = bounds.Within(passage.room.Hull(ShotAtEnd(film, span, end)));
    }
    const Fences& fences = fences_[&film];
    if (const auto next = fences.starts.lower_bound(span.end); next != fences.starts.end()) {
      bounds.end = std::min(bounds.end, *next);
    }
    if (const auto next = fences.ends.upper_bound(span.start); next != fences.ends.begin()) {
      bounds.start = std::max(bounds.start, *std::prev(next));
    }
    return bounds;
  }

  // The times at which an end might do better.
  std::vector<int64_t> Places(size_t i, End end, Span bounds) {
    const FilmIndex& film = *passages_[i].film;
    const Span span = passages_[i].span;
    const int64_t reach = film.Ticks(kMoveReachSeconds);
    const Span near = Span{span.*end - reach, span.*end + reach}.Within(bounds);
    const int64_t outwards = end == &Span::end ? 1 : -1;
    const int64_t breath = film.Ticks(kBreathSeconds);
    const int64_t sliver = film.Ticks(kSliverSeconds);
    std::vector<int64_t> places = {bounds.*end, span.*end + outwards * (sliver - span.Length())};
    for (const Span run : cutter_.SpeechOf(film).RunsIn({near.start - 1, near.end + 1})) {
      places.insert(places.end(), {run.start, run.start - breath, run.end, run.end + breath});
    }
    for (int shot = film.ShotAt(near.start); shot <= film.ShotAt(near.end); ++shot) {
      const int64_t cut = film.shots()[shot].start;
      const Span blend = film.TransitionInto(shot);
      places.insert(places.end(), {cut, cut + outwards * sliver});
      if (blend.Length() > 0) places.insert(places.end(), {blend.start, blend.end});
    }
    for (const size_t number : accounts_of_[i]) {
      const TimeAccount& account = accounts_[number];
      const double goal =
          std::min(std::max(account.target.value_or(account.total), account.least), account.most);
      places.push_back(span.*end + outwards * film.Ticks(goal - account.total));
    }
    return places;
  }

  double Cost(size_t i, End end, Span span, double excess_cost) {
    const Passage& passage = passages_[i];
    const FilmIndex& film = *passage.film;
    const double change = film.Seconds(span.Length() - passage.span.Length());
    const auto lost = [&](Span part) {
      return film.Seconds(part.Length() - std::max<int64_t>(0, part.Overlap(span)));
    };
    double cost = kMoveCost * std::abs(change) + kCoreCost * lost(passage.core) +
                  kFocusCost * lost(passage.focus);
    const Span shot = ShotAtEnd(film, span, end);
    const bool stub = span.Within(shot) != shot && film.Seconds(span.Overlap(shot)) < kStubSeconds;
    if (stub || shot.Overlap(passage.span) <= 0) cost += kStrayShotCost;
    const int64_t breath = film.Ticks(kBreathSeconds / 2);
    if (!cutter_.SpeechOf(film).RunsIn({span.*end - breath, span.*end + breath}).empty()) {
      cost += kNoBreathCost;
    }
    for (const size_t number : accounts_of_[i]) {
      const TimeAccount& account = accounts_[number];
      if (account.target) cost += kDriftCost * std::abs(account.total + change - *account.target);
      if (const double excess = account.Excess(change); excess > 0) cost += excess_cost * excess;
    }
    return cost;
  }

  bool Move(size_t i, End end, double excess_cost) {
    Passage& passage = passages_[i];
    const FilmIndex& film = *passage.film;
    const bool faulty = IsFaulty(film, passage.span, end);
    const Span bounds = Bounds(passage, end, faulty);
    Span best = passage.span;
    // A sound end moves only for the sake of a length.
    double least_cost = faulty ? std::numeric_limits<double>::infinity()
                               : Cost(i, end, best, excess_cost) - kNoBreathCost;
    for (const int64_t place : Places(i, end, bounds)) {
      for (const Rounding rounding : {Rounding::kDown, Rounding::kUp}) {
        Span span = passage.span;
        span.*end = cutter_.Snap(film, place, rounding);
        if (span.Overlap(passage.focus) <= 0 || span.Within(bounds) != span ||
            IsBlended(film, span.*end) || IsFaulty(film, span, end)) {
          continue;
        }
        if (const double cost = Cost(i, end, span, excess_cost); cost < least_cost) {
          least_cost = cost;
          best = span;
        }
      }
    }
    if (best == passage.span) return false;
    for (const size_t number : accounts_of_[i]) {
      accounts_[number].total += film.Seconds(best.Length() - passage.span.Length());
    }
    if (!passage.may_repeat) {
      std::multiset<int64_t>& fence =
          end == &Span::end ? fences_[&film].ends : fences_[&film].starts;
      fence.extract(passage.span.*end);
      fence.insert(best.*end);
    }
    passage.Show(best);
    return true;
  }

  Cutter& cutter_;
  const CutRules& rules_;
  std::vector<Passage>& passages_;
  std::vector<TimeAccount> accounts_;
  std::vector<std::vector<size_t>> accounts_of_;
  std::map<const FilmIndex*, Fences> fences_;
};

}  // namespace

void CleanCuts(Cutter& cutter, const CutRules& rules, std::vector<Passage>& passages) {
  std::vector<Passage> bold = passages;
  EndMover mover(cutter, rules, bold);
  if (!mover.MoveFaulty(kLenientExcessCost)) return;
  mover.Balance();
  if (mover.KeepsLengths()) {
    passages = std::move(bold);
    return;
  }
  // Not every end can be mended, so mend those that need no other to make up for them.
  EndMover(cutter, rules, passages).MoveFaulty(std::numeric_limits<double>::infinity());
}

}  // namespace cineloom
