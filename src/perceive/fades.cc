#include "perceive/fades.h"

#include <algorithm>

#include "perceive/flashes.h"

namespace cineloom {
namespace {

// A ramp must end in a picture with this much contrast, or small print would count.
constexpr double kPictureContrast = 5;

constexpr double kLongestRampSeconds = 3.5;
// A ramp may stall this long, as it does on repeated frames.
constexpr double kStallSeconds = 0.17;
// A blank that stays longer is a shot of its own.
constexpr double kLongestHoldSeconds = 2;
// Light that comes or goes on one side of a blank, faster than this, is a blast or a switch.
constexpr double kShortestLoneRampSeconds = 0.2;

// Whether the step to `frame` replaces one picture with another.
bool SwapsPictures(const FrameWindow& window, int64_t frame) {
  return std::min(window[frame - 1].contrast, window[frame].contrast) > kPictureContrast &&
         window[frame].change > kPictureContrast && window.StepMismatch(frame) > 0.85;
}

// How many frames next to the blank frame `edge`, going in `direction`, are partly faded.
int RampLength(const FrameWindow& window, int64_t edge, int direction) {
  const int longest = window.Frames(kLongestRampSeconds);
  const int stall = window.Frames(kStallSeconds);
  int top = 0;
  double height = 0;
  double steepest = 0;
  for (int i = 1; i <= longest && i - top <= stall; ++i) {
    const int64_t frame = edge + direction * i;
    if (!window.Holds(frame) || SwapsPictures(window, std::max(frame, frame - direction))) break;
    const double rise = window.Distance(edge, frame) - height;
    // The ramp goes on while it climbs at a third of its pace so far.
    if (rise <= 0 || 3 * rise * top < height * (i - top)) continue;
    steepest = std::max(steepest, rise);
    height += rise;
    top = i;
  }
  const bool gradual = steepest < 0.7 * height;
  return gradual && window[edge + direction * top].contrast >= kPictureContrast ? top - 1 : 0;
}

// Whether the frames around a span show the same view.
bool ReturnsToSameView(const FrameWindow& window, const ShotBoundary& fade) {
  const int64_t before = fade.span_begin - 1;
  return window.Holds(before) && (window.Correlation(before, fade.span_end) > 0.8 ||
                                  window.Mismatch(before, fade.span_end) < 0.7);
}

}  // namespace

void FadeFinder::Study(int64_t frame) {
  if (!window_[frame].IsBlank()) return;
  if (!blank_) blank_ = {frame, frame - RampLength(window_, frame, -1)};
  if (!window_.Holds(frame + 1) || !window_[frame + 1].IsBlank()) {
    Close(*blank_, frame + 1);
    blank_.reset();
  }
}

void FadeFinder::Close(const Blank& blank, int64_t end) {
  constexpr auto kFade = ShotBoundary::Kind::kFade;
  const int64_t out = blank.begin - blank.ramp_begin;
  const int64_t in = RampLength(window_, end - 1, 1);
  const int64_t hold = end - blank.begin;
  if (hold > window_.Frames(kLongestHoldSeconds)) {
    if (out > 0) fades_.push_back({{kFade, blank.begin, blank.ramp_begin, blank.begin + 1}});
    if (in > 0) fades_.push_back({{kFade, end, end, end + in}});
    return;
  }

  const ShotBoundary fade{kFade, blank.begin + hold / 2, blank.ramp_begin, end + in};
  const bool brief = hold <= window_.Frames(kFlashSeconds);
  if (blank.begin == 0 || !window_.Holds(end)) {
    if (out + in > 0 || brief) fades_.push_back({fade, false});
    return;
  }
  if (out + in == 0) return;
  if (window_[blank.begin].flash && std::min(out, in) < window_.Frames(kShortestLoneRampSeconds / 2)) {
    const int64_t ramp_middle = out > in ? blank.begin - (out + 1) / 2 : end + in / 2;
    if (std::max(out, in) < window_.Frames(kShortestLoneRampSeconds) || window_[ramp_middle].flash) {
      return;
    }
  }
  // A slow fade through black marks a lapse of time even when the view stays.
  const bool may_be_light = window_[blank.begin].brightness > 128 ||
                            fade.span_end - fade.span_begin < window_.Frames(0.5);
  fades_.push_back({fade, !(may_be_light && ReturnsToSameView(window_, fade))});
}

}  // namespace cineloom
