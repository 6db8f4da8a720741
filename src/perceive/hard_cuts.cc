#include "perceive/hard_cuts.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include "perceive/flashes.h"

namespace cineloom {
namespace {

// Steps below any of these are not looked at further.
constexpr double kLeastDistance = 3;
constexpr double kLeastPlainDistance = 10;  // Between blank frames, whose only pattern is noise.
constexpr double kLeastLeap = 1.15;         // Times the smaller of the adjacent steps.
constexpr double kLeastMismatch = 0.4;

// How far to each side the motion is sampled: past the repeats of animation on fours.
constexpr double kSideSeconds = 0.17;
// A step this many times smaller than the one under study may be a repeated frame.
constexpr double kRepeatRatio = 12;
// Unrelated pictures mismatch this much, and this share of their distance lies in their tones.
constexpr double kUnrelated = 0.85;
constexpr double kUnrelatedTone = 0.4;

// Two cuts this close are one event, such as an object that fills the picture for a frame.
constexpr double kSameEventSeconds = 0.05;

// How two frames differ.
struct Step {
  double distance = 0;
  double mismatch = 0;
  double tone = 0;
};

Step Measure(const FrameWindow& window, int64_t a, int64_t b) {
  if (a > b) std::swap(a, b);
  return {window.Distance(a, b), b == a + 1 ? window.StepMismatch(b) : window.Mismatch(a, b),
          window.ToneDistance(a, b)};
}

// The larger of the two nearest steps of `stride` frames (negative: backwards) that start at
// `from`, passing over flashes and over steps under `least_distance`. Nothing if the film ends
// first.
std::optional<Step> MeasureSide(const FrameWindow& window, int64_t from, int64_t stride,
                                double least_distance) {
  const int direction = stride > 0 ? 1 : -1;
  const int64_t origin = from;
  Step side;
  for (int seen = 0; seen < 2 && std::abs(from - origin) < window.Frames(kSideSeconds);) {
    int64_t to = from + stride;
    while (window.Holds(to) && window[to].flash) to += direction;
    if (!window.Holds(to)) return seen > 0 ? std::optional(side) : std::nullopt;
    if (window.Distance(from, to) >= least_distance) {
      const Step step = Measure(window, from, to);
      // A steady picture and then an unrelated one is a brief shot, not motion.
      if (seen == 0 && std::abs(from - origin) >= 2 && step.mismatch > kUnrelated &&
          step.tone > step.distance * kUnrelatedTone)
        break;
      side = {std::max(side.distance, step.distance), std::max(side.mismatch, step.mismatch),
              std::max(side.tone, step.tone)};
      ++seen;
    }
    from = to;
  }
  return side;
}

// The weights are a rounded logistic fit to spliced sequences; see docs/shots.md.
double WeighCut(double mismatch, double leap, double tone_leap, double turmoil,
                double correlation) {
  return 28 * mismatch + 13 * leap + 10.5 * tone_leap - 12 * turmoil - 4 * correlation - 36.8;
}

// Positive if `last` and `first` belong to different shots.
double ScoreAsCut(const FrameWindow& window, int64_t last, int64_t first) {
  const Step step = Measure(window, last, first);
  const auto earlier = MeasureSide(window, last, last - first, step.distance / kRepeatRatio);
  const auto later = MeasureSide(window, first, first - last, step.distance / kRepeatRatio);
  const Step before = earlier.value_or(later.value_or(Step{}));
  const Step after = later.value_or(before);
  // From 0.5 for a step like its neighbours to 1 for one that stands alone.
  const double leap = step.distance / (step.distance + (before.distance + after.distance) / 2);
  // Against the calmer side, since motion cannot stop or start within a frame.
  const double tone_leap = step.tone / (step.tone + std::min(before.tone, after.tone) + 1);
  // Where the neighbours cannot be matched either, a mismatch means less.
  const double turmoil = std::max(0.0, std::max(before.mismatch, after.mismatch) - 0.6);
  return WeighCut(step.mismatch, leap, tone_leap, turmoil, window.Correlation(last, first));
}

// Whether `frame` alone mixes its neighbours, as interlacing and rate conversion do at a cut.
bool IsBlend(const FrameWindow& window, int64_t frame) {
  if (!window.Holds(frame - 1) || !window.Holds(frame + 2)) return false;
  const double inner = std::min(window[frame].change, window[frame + 1].change);
  const double outer = std::max(window[frame - 1].change, window[frame + 2].change);
  if (inner < kLeastDistance || inner < 1.5 * outer) return false;
  const auto [share, residue] = window.Unmix(frame - 1, frame, frame + 1);
  return share > 0.1 && share < 0.9 && residue < 0.05;
}

// Whether the picture on one side comes back within a flash's length, as after a damaged frame.
bool IsInterruption(const FrameWindow& window, int64_t last, int64_t first) {
  const double distance = window.Distance(last, first);
  const auto same = [&](int64_t a, int64_t b) {
    return window.Holds(a) && window.Holds(b) && window.Distance(a, b) < distance / 2 &&
           window.Mismatch(a, b) < 0.6;
  };
  for (int i = 1; i <= window.Frames(kFlashSeconds); ++i) {
    if (same(last, first + i) || same(last - i, first)) return true;
  }
  return false;
}

// The first frame of the new shot, in (last, first]: where the step is sharp, and the frames on
// each side of it resemble that side's picture.
int64_t PlaceCut(const FrameWindow& window, int64_t last, int64_t first) {
  int64_t cut = last + 1;
  double best = window.StepMismatch(cut);
  double pull = 0;
  for (int64_t frame = last + 1; frame < first; ++frame) {
    if (!window[frame].IsBlank()) {
      pull += window.Mismatch(frame, first) - window.Mismatch(last, frame);
    }
    if (const double fit = pull + window.StepMismatch(frame + 1); fit > best) {
      best = fit;
      cut = frame + 1;
    }
  }
  return cut;
}

// The cheap tests, which nearly every frame fails.
bool IsCandidate(const FrameWindow& window, int64_t last, int64_t first) {
  const double distance = window.Distance(last, first);
  const bool plain = window[last].IsBlank() && window[first].IsBlank();
  if (distance < (plain ? kLeastPlainDistance : kLeastDistance)) return false;
  if (last + 1 < first) return true;
  const auto keeps_pace = [&](int64_t neighbour, int64_t step) {
    return window.Holds(neighbour) && !window[neighbour].flash &&
           kLeastLeap * window[step].change > distance;
  };
  if (keeps_pace(last - 1, last) && keeps_pace(first + 1, first + 1)) return false;
  return window.StepMismatch(first) >= kLeastMismatch;
}

}  // namespace

bool MightBeCut(const FrameWindow& window, int64_t a, int64_t b) {
  return window.Distance(a, b) >= kLeastDistance &&
         WeighCut(window.Mismatch(a, b), 1, 1, 0, window.Correlation(a, b)) > 0;
}

void HardCutFinder::Study(int64_t frame) {
  if (window_[frame].flash || IsBlend(window_, frame)) return;
  const int64_t last = std::max(std::exchange(last_clear_, frame), window_.begin());
  if (!IsCandidate(window_, last, frame)) return;
  const double score = ScoreAsCut(window_, last, frame);
  if (score <= 0 || IsInterruption(window_, last, frame)) return;

  const int64_t cut = PlaceCut(window_, last, frame);
  if (!cuts_.empty() && cut - cuts_.back() <= window_.Frames(kSameEventSeconds, 0)) {
    if (score <= last_score_) return;
    cuts_.pop_back();
  }
  cuts_.push_back(cut);
  last_score_ = score;
}

}  // namespace cineloom
