#include "perceive/fades.h"

#include <algorithm>

#include "perceive/flashes.h"

namespace cineloom {
namespace {

// A ramp must end in a picture with this much contrast, or small print would count, and with this
// many times that of the blank, or a dark scene would.
constexpr double kPictureContrast = 4;
constexpr double kLeastDepth = 5;

// Above what begins a blank, so that noise does not split one.
constexpr double kBlankEndContrast = 3;

constexpr double kLongestRampSeconds = 3.5;
static_assert(kLongestRampSeconds < FrameWindow::kReachSeconds);
// A ramp may stall this long, as it does on repeated frames.
constexpr double kStallSeconds = 0.17;
// A blank that stays longer is a shot of its own.
constexpr double kLongestHoldSeconds = 2;
// A dip to black that is over sooner may be a flicker of the lights.
constexpr double kFlickerSeconds = 0.5;

// Whether the step to `frame` replaces one picture with another. Faint pictures are left out,
// because grain keeps them from matching.
bool SwapsPictures(const FrameWindow& window, int64_t frame) {
  const double contrast = std::min(window[frame - 1].contrast, window[frame].contrast);
  return contrast > 2 * kPictureContrast && window[frame].change > contrast &&
         window.StepMismatch(frame) > 0.85;
}

// Whether a blank marked as a flash is just that. The tip of a quick fade gets the mark too, but
// has ramps on both sides or a long one that is not the flash dying away.
bool IsOnlyFlash(const FrameWindow& window, int64_t begin, int64_t end, int out, int in) {
  if (!window[begin].flash || std::min(out, in) >= window.Frames(kFlashSeconds / 2)) return false;
  const int64_t ramp_middle = out > in ? begin - (out + 1) / 2 : end + in / 2;
  return std::max(out, in) <= window.Frames(kFlashSeconds) || window[ramp_middle].flash;
}

// Whether the span is a whiteout or a flicker within one view. A slow fade through black marks a
// lapse of time even when the view stays.
bool IsOnlyLight(const FrameWindow& window, const ShotBoundary& fade, bool bright) {
  if (!bright && fade.span_end - fade.span_begin >= window.Frames(kFlickerSeconds)) return false;
  const int64_t before = fade.span_begin - 1;
  return window.Holds(before) && window.Holds(fade.span_end) &&
         (window.Correlation(before, fade.span_end) > 0.8 ||
          window.Mismatch(before, fade.span_end) < 0.7);
}

}  // namespace

void FadeFinder::Study(int64_t frame) {
  if (!blank_ && !window_[frame].IsBlank()) return;
  const double contrast = window_[frame].contrast;
  if (!blank_) blank_ = {frame, MeasureRamp(frame, -1), contrast};
  blank_->least_contrast = std::min(blank_->least_contrast, contrast);
  if (!window_.Holds(frame + 1) || window_[frame + 1].contrast > kBlankEndContrast) {
    Close(*blank_, frame + 1);
    blank_.reset();
  }
}

FadeFinder::Ramp FadeFinder::MeasureRamp(int64_t edge, int direction) const {
  const int longest = window_.Frames(kLongestRampSeconds);
  const int stall = window_.Frames(kStallSeconds);
  int top = 0;
  double height = 0;
  double noise = 0;
  double steepest = 0;
  for (int i = 1; i <= longest && i - top <= stall + top / 8; ++i) {
    const int64_t frame = edge + direction * i;
    if (!window_.Holds(frame) || SwapsPictures(window_, std::max(frame, frame - direction))) break;
    const double rise = window_.Distance(edge, frame) - height;
    // The ramp goes on while it climbs at a third of its pace so far. The first rise includes the
    // noise, which is no part of the pace.
    if (rise <= 0 || 3 * rise * top < (height - noise) * (i - top)) continue;
    if (top == 0) noise = std::min(rise, kBlankEndContrast);
    steepest = std::max(steepest, rise);
    height += rise;
    top = i;
  }
  if (steepest >= 0.6 * height) return {};
  return {top - 1, window_[edge + direction * top].contrast};
}

void FadeFinder::Close(const Blank& blank, int64_t end) {
  constexpr auto kFade = ShotBoundary::Kind::kFade;
  const auto length = [&](const Ramp& ramp) {
    const double needed = std::max(kPictureContrast, kLeastDepth * blank.least_contrast);
    return ramp.contrast >= needed ? ramp.length : 0;
  };
  const int out = length(blank.out);
  const int in = length(MeasureRamp(end - 1, 1));
  const int64_t begin = blank.begin;
  if (end - begin > window_.Frames(kLongestHoldSeconds)) {
    if (out > 0) Add({{kFade, begin, begin - out, begin + 1}});
    if (in > 0) Add({{kFade, end, end, end + in}});
    return;
  }

  ShotBoundary fade{kFade, (begin + end) / 2, begin - out, end + in};
  if (begin == 0 || !window_.Holds(end)) {
    const bool brief = end - begin <= window_.Frames(kFlashSeconds, 0);
    if (out + in > 0 || brief) Add({fade, false});
    return;
  }
  if (out + in == 0 || IsOnlyFlash(window_, begin, end, out, in)) return;
  // Where one side is a hard cut, that is the place to divide.
  if (out == 0) fade.frame = begin;
  if (in == 0) fade = {kFade, end, begin - out, end + 1};
  Add({fade, !IsOnlyLight(window_, fade, window_[begin].brightness > 128)});
}

void FadeFinder::Add(Fade fade) {
  ShotBoundary& next = fade.boundary;
  if (!fades_.empty() && next.span_begin <= fades_.back().boundary.span_end) {
    ShotBoundary& previous = fades_.back().boundary;
    if (next.span_begin <= previous.frame + 1 || next.frame <= previous.span_end) {
      // One's ramp runs into the other's blank, so no full picture lies between them.
      previous.span_end = std::max(previous.span_end, next.span_end);
      return;
    }
    // A shot that fades out as soon as it has faded in.
    next.span_begin = previous.span_end + 1;
  }
  fades_.push_back(fade);
}

}  // namespace cineloom
