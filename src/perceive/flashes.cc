#include "perceive/flashes.h"

#include <algorithm>
#include <cstdint>

namespace cineloom {
namespace {

// In levels of mean luma.
constexpr double kLeastBurst = 10;
constexpr double kLeastBlast = 40;
constexpr double kWashedOut = 190;

constexpr double kLongestDecaySeconds = 0.6;

// Whether the frames hold a steady picture that is unrelated to both sides, and not washed out.
bool IsBriefShot(const FrameWindow& window, int64_t begin, int64_t after) {
  return after - begin >= 2 && window[begin].brightness < kWashedOut &&
         window.StepMismatch(begin) > 0.82 && window.StepMismatch(after) > 0.82 &&
         window.Mismatch(begin, after - 1) < 0.6;
}

// Each of these returns the first frame of a flash that ends just before `after`, or `after`.

// A few frames that are all brighter than the frames on both sides.
int64_t BurstBegin(const FrameWindow& window, int64_t after) {
  int64_t found = after;
  double dimmest = 255;
  const int64_t earliest = std::max(window.begin() + 1, after - window.Frames(kFlashSeconds));
  for (int64_t begin = after - 1; begin >= earliest; --begin) {
    dimmest = std::min(dimmest, window[begin].brightness);
    if (dimmest < window[after].brightness + kLeastBurst) break;
    if (dimmest >= window[begin - 1].brightness + kLeastBurst) found = begin;
  }
  return IsBriefShot(window, found, after) ? after : found;
}

// A few blank frames between pictures.
int64_t DropoutBegin(const FrameWindow& window, int64_t after) {
  if (window[after].IsBlank()) return after;
  const int64_t earliest = std::max(window.begin() + 1, after - window.Frames(kFlashSeconds));
  for (int64_t begin = after - 1; begin >= earliest && window[begin].IsBlank(); --begin) {
    if (!window[begin - 1].IsBlank()) return begin;
  }
  return after;
}

// A leap in brightness that washes the picture out, and then dies away.
int64_t BlastBegin(const FrameWindow& window, int64_t after) {
  if (window[after - 1].brightness < window[after].brightness + 2) return after;
  const int64_t earliest =
      std::max(window.begin() + 1, after - window.Frames(kLongestDecaySeconds));
  for (int64_t begin = after - 1; begin >= earliest; --begin) {
    const double peak = window[begin].brightness;
    const double leap = peak - window[begin - 1].brightness;
    if (leap < 1) continue;
    const bool dies_away = leap >= kLeastBlast &&
                           window[(begin + after) / 2].brightness < peak - leap / 5 &&
                           window[after].brightness < peak - leap * 3 / 4;
    return dies_away && window[begin].contrast < window[after].contrast ? begin : after;
  }
  return after;
}

}  // namespace

void MarkFlashes(FrameWindow& window) {
  const int64_t after = window.end() - 1;
  if (after < 2) return;
  const int64_t begin =
      std::min({BurstBegin(window, after), DropoutBegin(window, after), BlastBegin(window, after)});
  for (int64_t frame = begin; frame < after; ++frame) window.MarkFlash(frame);
}

}  // namespace cineloom
