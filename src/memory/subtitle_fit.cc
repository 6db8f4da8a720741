#include "memory/subtitle_fit.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

namespace cineloom {
namespace {

constexpr double kFitStepSeconds = 0.1;
constexpr double kFarthestOffsetSeconds = 300;
// Subtitlers themselves are off by less.
constexpr double kLeastOffsetSeconds = 0.8;
constexpr size_t kLeastCuesToJudge = 4;
// Between 23.976, 24 and 25 pictures a second.
constexpr std::array kOtherSpeeds{1.001, 1 / 1.001, 25.025 / 24, 24 / 25.025, 25.0 / 24, 24 / 25.0};

// The seconds of speech before any moment.
class SpeechTally {
 public:
  SpeechTally(std::span<const SecondsSpan> speech, double duration)
      : before_(static_cast<size_t>(duration / kFitStepSeconds) + 2) {
    for (const SecondsSpan& span : speech) {
      for (size_t step = StepOf(span.start); step < StepOf(span.end); ++step)
        before_[step + 1] = kFitStepSeconds;
    }
    std::partial_sum(before_.begin(), before_.end(), before_.begin());
  }

  double total() const { return before_.back(); }
  double Between(double start, double end) const {
    return before_[StepOf(end)] - before_[StepOf(start)];
  }

 private:
  size_t StepOf(double seconds) const {
    return static_cast<size_t>(
        std::clamp(seconds / kFitStepSeconds + 0.5, 0.0, static_cast<double>(before_.size() - 1)));
  }

  std::vector<double> before_;
};

struct Alignment {
  double offset = 0;
  double speed = 1;
  // The share of the cues' time that has speech.
  double spoken = 0;
  // Of "a cue is shown" with "somebody speaks": 1 if they always go together, and 0 by chance.
  double correlation = -1;
};

class FitSearch {
 public:
  FitSearch(std::span<const SecondsSpan> cues, std::span<const SecondsSpan> speech, double duration)
      : tally_(speech, duration), duration_(duration) {
    for (const SecondsSpan& cue : cues) {
      if (shown_.empty() || shown_.back().end < cue.start) shown_.push_back(cue);
      shown_.back().end = std::max(shown_.back().end, cue.end);
    }
    for (const SecondsSpan& span : shown_) shown_seconds_ += span.end - span.start;
  }

  double speech_share() const { return tally_.total() / duration_; }
  double shown_share() const { return shown_seconds_ / duration_; }

  Alignment At(double offset, double speed) const {
    // An even sample bounds the time that a very long film takes.
    const size_t stride = shown_.size() / 2000 + 1;
    double both = 0;
    double all = 0;
    for (size_t i = 0; i < shown_.size(); i += stride) {
      both += tally_.Between(shown_[i].start * speed + offset, shown_[i].end * speed + offset);
      all += (shown_[i].end - shown_[i].start) * speed;
    }
    const double spoken = both / all;
    const double shown = std::min(shown_share(), 0.99);
    const double heard = std::min(speech_share(), 0.99);
    return {offset, speed, spoken,
            shown * (spoken - heard) / std::sqrt(shown * (1 - shown) * heard * (1 - heard))};
  }

  // The nearest of equals.
  Alignment Best(double speed) const {
    Alignment best;
    const auto steps =
        static_cast<int>(std::min(kFarthestOffsetSeconds, duration_) / kFitStepSeconds);
    for (int step = 0; step <= steps; ++step) {
      for (const int sign : {1, -1}) {
        const Alignment tried = At(sign * step * kFitStepSeconds, speed);
        if (tried.correlation > best.correlation) best = tried;
      }
    }
    return best;
  }

 private:
  SpeechTally tally_;
  double duration_;
  // The cues, without overlaps.
  std::vector<SecondsSpan> shown_;
  double shown_seconds_ = 0;
};

bool FitsFarBetter(const Alignment& one, const Alignment& other) {
  return one.correlation >= 0.45 && one.correlation - other.correlation >= 0.12;
}

// Cues linger after the words, which blurs their best overlap with them. Their starts are exact.
double MatchOnsets(std::span<const SecondsSpan> cues, std::span<const SecondsSpan> speech,
                   double offset) {
  constexpr double kReachSeconds = 1;
  std::vector<double> misses;
  for (const SecondsSpan& cue : cues) {
    const double start = cue.start + offset;
    double miss = kReachSeconds;
    for (auto onset =
             std::ranges::lower_bound(speech, start - kReachSeconds, {}, &SecondsSpan::start);
         onset != speech.end() && onset->start < start + kReachSeconds; ++onset) {
      if (std::abs(onset->start - start) < std::abs(miss)) miss = onset->start - start;
    }
    if (miss < kReachSeconds) misses.push_back(miss);
  }
  if (misses.size() * 2 < cues.size()) return offset;
  std::ranges::sort(misses);
  return offset + misses[misses.size() / 2];
}

}  // namespace

SubtitleFit JudgeSubtitleFit(std::span<const SecondsSpan> cues, std::span<const SecondsSpan> speech,
                             double duration) {
  using Verdict = SubtitleFit::Verdict;
  if (cues.size() < kLeastCuesToJudge) return {};
  const FitSearch search(cues, speech, duration);
  // A silent film's titles are no misfit, nor are lyrics, which are not heard as speech.
  if (search.speech_share() <= search.shown_share() / 5) return {};

  const Alignment given = search.At(0, 1);
  const Alignment shifted = search.Best(1);
  Alignment drifting;
  // With few cues, one of so many tries would fit by chance.
  constexpr size_t kLeastCuesForSpeed = 30;
  for (const double speed : kOtherSpeeds) {
    if (cues.size() < kLeastCuesForSpeed) break;
    drifting = std::ranges::max(drifting, search.Best(speed), {}, &Alignment::correlation);
  }
  if (FitsFarBetter(drifting, shifted)) return {Verdict::kDrifts, 0, drifting.speed};
  if (FitsFarBetter(shifted, given)) {
    const double offset = MatchOnsets(cues, speech, shifted.offset);
    if (std::abs(offset) < kLeastOffsetSeconds) return {};
    return {Verdict::kShifted, offset, 1};
  }
  // Where either has few pauses, even good subtitles do little better than chance.
  const bool telling = cues.size() >= kLeastCuesForSpeed && search.speech_share() < 0.75 &&
                       search.shown_share() < 0.85;
  const double over_chance = (given.spoken - search.speech_share()) / (1 - search.speech_share());
  if (given.spoken < 0.25 || (telling && over_chance < 0.15)) return {Verdict::kUnrelated, 0, 1};
  return {};
}

}  // namespace cineloom
