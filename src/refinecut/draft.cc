#include "refinecut/draft.h"

#include <cmath>
#include <numeric>

namespace cineloom::refinecut {
namespace {

// Well within what the verifier allows.
constexpr double kHair = kLedgerEpsilon / 10;
constexpr double kLeastSeconds = 1e-3;

// A small miss still costs something, and a large one shows when it shrinks.
double Miss(double amount, double scale) { return amount > kHair ? 0.2 + amount / scale : 0; }

}  // namespace

Fitter::Fitter(const Demands& demands, const Licence& licence)
    : demands_(demands),
      licence_(licence),
      uses_(demands.clips.size()),
      last_ends_(demands.clips.size()) {}

double Fitter::SecondsOf(int clip) const {
  return clip == kPlaceholder ? kEndless : demands_.clips[clip].seconds;
}

// Fills every slot up to the level, as far as its clip, the trend and the beats let it.
double Fitter::Pour(const Draft& draft, double level) {
  const bool has_trend = demands_.accelerates || demands_.decelerates;
  const double beat = demands_.share_on_beat > 0 ? 60 / draft.bpm : 0;
  const double slack = licence_.beside_beats ? std::max(demands_.beat_slack_seconds, 0.0) : 0;
  const size_t count = draft.slots.size();
  // Earlier slots gain a beat first, so that the total rises by one beat at a time.
  const double stagger = beat / static_cast<double>(count);
  double end = 0;
  for (size_t place = 0; place < count; ++place) {
    const Slot& slot = draft.slots[place];
    double length = std::max(level - stagger * static_cast<double>(place), kLeastSeconds);
    length = std::min({length, slot.limit_seconds, SecondsOf(slot.clip)});
    if (has_trend && place > 0) length = std::min(length, lengths_[place - 1]);
    if (beat > 0 && slot.snaps && place > 0 && place + 1 < count) {
      const double since = end + length - lengths_[0] - draft.phase_seconds;
      const double late = since - std::floor((since + slack + kHair) / beat) * beat - slack;
      if (late > 0 && length - late >= std::min(licence_.shortest_seconds, beat / 2))
        length -= late;
    }
    end += lengths_[place] = length;
  }
  return end;
}

double Fitter::Fit(const Draft& draft) {
  constexpr int kHalvings = 16;
  lengths_.resize(draft.slots.size());
  const Range total = demands_.TotalFor(static_cast<int>(draft.slots.size()));
  const double aim = total.Nearest(draft.aim_seconds);
  Range level{0, aim + (demands_.share_on_beat > 0 ? 60 / draft.bpm : 0)};
  if (Pour(draft, level.high) > aim) {
    for (int halving = 0; halving < kHalvings; ++halving) {
      const double middle = (level.low + level.high) / 2;
      (Pour(draft, middle) < aim ? level.low : level.high) = middle;
    }
    // No cut follows the last segment, so it can give up what is too much.
    const double excess = Pour(draft, level.high) - aim;
    const double least = std::min(lengths_.back(), licence_.shortest_seconds);
    lengths_.back() = std::max(lengths_.back() - excess, least);
    if (demands_.accelerates && demands_.decelerates && excess < kLeastSeconds * aim)
      std::ranges::fill(lengths_, aim / static_cast<double>(lengths_.size()));
  }
  return LengthPenalty(draft, total) + BeatPenalty(draft) + ClipPenalty(draft);
}

double Fitter::LengthPenalty(const Draft& draft, Range total) const {
  const double seconds = std::accumulate(lengths_.begin(), lengths_.end(), 0.0);
  const double mean = seconds / static_cast<double>(lengths_.size());
  double penalty = Miss(std::abs(seconds - total.Nearest(seconds)), mean);
  for (size_t place = 0; place < lengths_.size(); ++place) {
    const double whole = SecondsOf(draft.slots[place].clip);
    penalty += Miss(std::min(licence_.shortest_seconds, whole) - lengths_[place], 1);
    if (demands_.accelerates && demands_.decelerates)
      penalty += Miss(lengths_[0] - lengths_[place], mean) + Miss(lengths_[place] - whole, mean);
  }
  return penalty;
}

double Fitter::BeatPenalty(const Draft& draft) const {
  if (demands_.share_on_beat <= 0) return 0;
  const auto cuts = static_cast<double>(lengths_.size() - 1);
  double lacking = std::ceil(cuts * (demands_.share_on_beat - kHair));
  double since = -lengths_[0] - draft.phase_seconds;
  for (size_t place = 0; place + 1 < lengths_.size(); ++place) {
    since += lengths_[place];
    if (std::abs(std::remainder(since, 60 / draft.bpm)) <= demands_.beat_slack_seconds + kHair)
      --lacking;
  }
  return std::max(lacking, 0.0) / 2;
}

double Fitter::ClipPenalty(const Draft& draft) {
  std::ranges::fill(uses_, 0);
  double penalty = 0;
  double end = 0;
  for (size_t place = 0; place < lengths_.size(); ++place) {
    const double start = end;
    end += lengths_[place];
    const int clip = draft.slots[place].clip;
    if (clip == kPlaceholder) continue;
    if (const double gap = demands_.least_gap_seconds; uses_[clip] > 0)
      penalty += Miss(gap - (start - last_ends_[clip]), gap);
    last_ends_[clip] = end;
    if (++uses_[clip] > demands_.most_uses) ++penalty;
  }
  for (const Want& want : demands_.wants) {
    if (std::ranges::none_of(want.clips, [&](int clip) { return uses_[clip] > 0; })) ++penalty;
  }
  return penalty;
}

}  // namespace cineloom::refinecut
