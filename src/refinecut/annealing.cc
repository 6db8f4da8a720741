#include "refinecut/annealing.h"

#include <cmath>
#include <functional>
#include <numeric>
#include <random>
#include <utility>

namespace cineloom::refinecut {
namespace {

constexpr double kUsualSegmentSeconds = 3;
constexpr double kUsualBpm = 120;
// For a ledger that leaves the tempo free.
constexpr Range kMusicalBpm{40, 300};

// In slots fitted. The first licence only makes the result nicer, and gets less.
constexpr int kSlotsOfNiceSearch = 100'000;
constexpr int kSlotsOfFullSearch = 2'000'000;
constexpr int kMovesForEachSlot = 250;
constexpr double kFirstHeat = 0.25;
constexpr double kLastHeat = 0.02;

class Annealer {
 public:
  Annealer(const Demands& demands, std::span<const int> counts, const Licence& licence)
      : demands_(demands),
        counts_(counts),
        licence_(licence),
        fitter_(demands, licence),
        backwards_(demands.decelerates && !demands.accelerates),
        first_(backwards_ ? demands.closing : demands.opening),
        last_(backwards_ ? demands.opening : demands.closing),
        tempos_(demands.bpm.high == kEndless ? kMusicalBpm : demands.bpm.Within({1e-3, kEndless})),
        choices_(demands.usable) {
    std::ranges::stable_sort(choices_, std::greater(),
                             [&](int clip) { return demands.clips[clip].seconds; });
    if (licence.placeholders) choices_.push_back(kPlaceholder);
  }

  Arrangement Run(const Checkpoint& checkpoint) {
    int budget = licence_.beside_beats ? kSlotsOfFullSearch : kSlotsOfNiceSearch;
    for (int round = 0; budget > 0 && least_penalty_ > 0; ++round) {
      checkpoint(0);
      const int count = round == 0 ? UsualCount() : AnyCount();
      const int moves = std::min(kMovesForEachSlot * (count + 2), budget / count + 1);
      budget -= moves * count;
      Cool(FirstDraft(count), moves);
    }
    if (least_penalty_ == 0) ShedPlaceholders();
    fitter_.Fit(best_);
    Arrangement result{{}, fitter_.lengths(), best_.bpm, 0, least_penalty_ == 0};
    for (const Slot& slot : best_.slots) result.clips.push_back(slot.clip);
    double beat_at = result.lengths[0] + best_.phase_seconds;
    if (backwards_) {
      beat_at = std::accumulate(result.lengths.begin(), result.lengths.end(), 0.0) - beat_at;
      std::ranges::reverse(result.clips);
      std::ranges::reverse(result.lengths);
    }
    result.beat_offset_seconds = std::fmod(beat_at, 60 / result.bpm);
    return result;
  }

 private:
  // The standard's distributions differ between libraries.
  size_t Below(size_t bound) { return dice_() % bound; }
  double Share() { return static_cast<double>(dice_() >> 11) * 0x1p-53; }
  double Inside(Range range) { return range.low + Share() * (range.high - range.low); }

  double Aim() const { return demands_.total.Nearest(demands_.target_seconds); }

  int UsualCount() const {
    const double usual = Aim() / demands_.average.Nearest(kUsualSegmentSeconds);
    return *std::ranges::min_element(counts_, {},
                                     [&](int count) { return std::abs(count - usual); });
  }

  // Few segments are likelier than many.
  int AnyCount() {
    const auto usual = std::ranges::find(counts_, UsualCount()) - counts_.begin();
    return counts_[Below(Below(std::min<size_t>(counts_.size(), 4 * usual + 8)) + 1)];
  }

  // What is wanted, and then the longest clips in turn.
  Draft FirstDraft(int count) {
    std::vector<int> clips;
    const auto has = [&](int clip) { return std::ranges::count(clips, clip) > 0; };
    if (first_) clips.push_back(*first_);
    if (last_) clips.push_back(*last_);
    const auto pinned = std::ssize(clips);
    for (const Want& want : demands_.wants) {
      if (std::ranges::none_of(want.clips, has))
        clips.push_back(want.clips[Below(want.clips.size())]);
    }
    for (int turn = 1; std::ssize(clips) < count; ++turn) {
      for (const int clip : choices_) {
        if (std::ranges::count(clips, clip) < turn) clips.push_back(clip);
      }
    }
    clips.resize(count);
    if ((demands_.accelerates || demands_.decelerates) && count > pinned && Below(2) == 0) {
      std::stable_sort(clips.begin() + pinned, clips.end(), [&](int one, int other) {
        return std::ranges::find(choices_, one) < std::ranges::find(choices_, other);
      });
    }
    if (last_ && count >= pinned)
      std::rotate(clips.begin() + pinned - 1, clips.begin() + pinned, clips.end());
    const bool is_free = demands_.bpm.high == kEndless;
    Draft draft{{}, Aim(), is_free ? kUsualBpm : (tempos_.low + tempos_.high) / 2, 0};
    for (const int clip : clips) draft.slots.push_back({clip});
    return draft;
  }

  void ChangeClips(Draft& draft) {
    std::vector<Slot>& slots = draft.slots;
    const auto one = slots.begin() + static_cast<int>(Below(slots.size()));
    const auto other = slots.begin() + static_cast<int>(Below(slots.size()));
    const int clip = choices_[Below(choices_.size())];
    const auto allows = [&](int change) {
      return std::ranges::binary_search(counts_, std::ssize(slots) + change);
    };
    const size_t move = Below(8);
    if (move == 0 && allows(1)) {
      slots.insert(one + static_cast<int>(Below(2)), {clip});
    } else if (move == 1 && allows(-1)) {
      slots.erase(one);
    } else if (move == 2) {
      std::rotate(std::min(one, other), std::min(one, other) + 1, std::max(one, other) + 1);
    } else if (move <= 4) {
      std::swap(one->clip, other->clip);
    } else {
      *one = {clip};
    }
  }

  void ChangeTiming(Draft& draft) {
    Slot& slot = draft.slots[Below(draft.slots.size())];
    const double mean = Aim() / static_cast<double>(draft.slots.size());
    const size_t move = Below(demands_.share_on_beat > 0 ? 7 : 3);
    if (move == 0) {
      const Range total = demands_.TotalFor(static_cast<int>(draft.slots.size()));
      draft.aim_seconds = Inside({total.low, std::min(total.high, 2 * total.low + Aim())});
    } else if (move == 1) {
      slot.limit_seconds = licence_.shortest_seconds + Share() * 2 * mean;
    } else if (move == 2) {
      slot.limit_seconds = kEndless;
    } else if (move == 3) {
      draft.bpm = tempos_.Nearest(std::round(Inside(tempos_) * 100) / 100);
    } else if (move == 4 && licence_.beside_beats) {
      draft.phase_seconds = Inside({-1, 1}) * std::min(demands_.beat_slack_seconds, 1.0);
    } else {
      slot.snaps = !slot.snaps;
    }
  }

  double Judge(const Draft& draft) {
    const bool keeps_ends = first_.value_or(draft.slots.front().clip) == draft.slots.front().clip &&
                            last_.value_or(draft.slots.back().clip) == draft.slots.back().clip;
    const double penalty = keeps_ends ? fitter_.Fit(draft) : kEndless;
    if (penalty < least_penalty_ || best_.slots.empty()) {
      least_penalty_ = penalty;
      best_ = draft;
    }
    return penalty;
  }

  void Cool(Draft draft, int moves) {
    double penalty = Judge(draft);
    Draft next;
    for (int move = 0; move < moves && penalty > 0; ++move) {
      next = draft;
      if (Below(3) == 0) {
        ChangeTiming(next);
      } else {
        ChangeClips(next);
      }
      const double heat = kFirstHeat + (kLastHeat - kFirstHeat) * move / moves;
      const double next_penalty = Judge(next);
      if (next_penalty > penalty - heat * std::log(1 - Share())) continue;
      std::swap(draft, next);
      penalty = next_penalty;
    }
  }

  void ShedPlaceholders() {
    for (Slot& slot : best_.slots) {
      if (slot.clip != kPlaceholder) continue;
      // The last choice is the placeholder itself.
      for (const int clip : choices_) {
        slot.clip = clip;
        if (fitter_.Fit(best_) == 0) break;
      }
    }
  }

  const Demands& demands_;
  std::span<const int> counts_;
  Licence licence_;
  Fitter fitter_;
  bool backwards_;
  std::optional<int> first_;
  std::optional<int> last_;
  Range tempos_;
  // Longest first.
  std::vector<int> choices_;
  std::mt19937_64 dice_{1};  // NOLINT(bugprone-random-generator-seed): results must repeat.
  Draft best_;
  double least_penalty_ = kEndless;
};

}  // namespace

Arrangement Anneal(const Demands& demands, std::span<const int> counts, const Licence& licence,
                   const Checkpoint& checkpoint) {
  return Annealer(demands, counts, licence).Run(checkpoint);
}

}  // namespace cineloom::refinecut
