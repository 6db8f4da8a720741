#include "perceive/fades.h"

#include <algorithm>
#include <cstdlib>

namespace cineloom {
namespace {

constexpr double kBlankContrast = 2.5;
constexpr double kPictureContrast = 6;
constexpr double kLongestRampSeconds = 3.5;
// A blank that stays longer is a shot of its own.
constexpr double kLongestHoldSeconds = 2;

bool IsBlank(const FrameWindow& window, int64_t frame) {
  return window[frame].contrast <= kBlankContrast;
}

// How many frames next to the blank frame `edge`, going in `direction`, are partly faded.
int RampLength(const FrameWindow& window, int64_t edge, int direction) {
  const int patience = window.Frames(0.15);
  double peak = window[edge].contrast;
  int top = 0;
  for (int i = 1; i <= window.Frames(kLongestRampSeconds) && i - top <= patience; ++i) {
    const int64_t frame = edge + direction * i;
    if (!window.Holds(frame)) break;
    // Still climbing at a third of the pace so far.
    if (top == 0 || window[frame].contrast > peak + peak / top * (i - top) / 3) {
      peak = window[frame].contrast;
      top = i;
    }
  }
  if (top < 2 || peak < kPictureContrast) return 0;
  return window[edge + direction].contrast < 0.75 * peak ? top - 1 : 0;
}

}  // namespace

void FadeFinder::Study(int64_t frame) {
  if (!IsBlank(window_, frame)) return;
  if (!blank_) blank_ = {frame, frame - RampLength(window_, frame, -1)};
  if (!window_.Holds(frame + 1) || !IsBlank(window_, frame + 1)) {
    Close(*blank_, frame + 1);
    blank_.reset();
  }
}

void FadeFinder::Close(const Blank& blank, int64_t end) {
  constexpr auto kFade = ShotBoundary::Kind::kFade;
  const int64_t ramp_end = end + RampLength(window_, end - 1, 1);
  const bool fades_out = blank.ramp_begin < blank.begin;
  const bool fades_in = end < ramp_end;
  if (end - blank.begin > window_.Frames(kLongestHoldSeconds)) {
    if (fades_out) fades_.push_back({{kFade, blank.begin, blank.ramp_begin, blank.begin + 1}});
    if (fades_in) fades_.push_back({{kFade, end, end, ramp_end}});
  } else if (fades_out || fades_in) {
    const bool inside = blank.begin > 0 && window_.Holds(end);
    fades_.push_back({{kFade, (blank.begin + end) / 2, blank.ramp_begin, ramp_end}, inside});
  }
}

}  // namespace cineloom
