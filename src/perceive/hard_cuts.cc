#include "perceive/hard_cuts.h"

#include <algorithm>

namespace cineloom {
namespace {

constexpr double kLeastChange = 3;
constexpr double kFlashSeconds = 0.17;

struct Activity {
  double change = 0;
  double mismatch = 0;
};

Activity SideActivity(const FrameWindow& window, int64_t frame, int direction) {
  Activity side;
  int seen = 0;
  for (int i = 1; i <= window.Frames(0.2) && seen < 2; ++i) {
    const int64_t step = frame + direction * i;
    if (!window.Holds(step) || !window.Holds(step - 1)) break;
    if (window[step].change < window[frame].change / 12) continue;
    ++seen;
    side.change = std::max(side.change, window[step].change);
    side.mismatch = std::max(side.mismatch, window.StepMismatch(step));
  }
  return side;
}

bool IsBridged(const FrameWindow& window, int64_t frame) {
  const int flash = window.Frames(kFlashSeconds);
  const double limit = 0.75 * window.StepMismatch(frame);
  for (int i = 1; i <= flash; ++i) {
    if (window.Holds(frame + i) && window.Mismatch(frame - 1, frame + i) < limit) return true;
    if (window.Holds(frame - 1 - i) && window.Mismatch(frame - 1 - i, frame) < limit) return true;
  }
  return false;
}

}  // namespace

void HardCutFinder::Study(int64_t frame) {
  if (frame < resume_ || window_[frame].change < kLeastChange) return;
  const double mismatch = window_.StepMismatch(frame);
  if (mismatch < 0.4) return;
  const Activity before = SideActivity(window_, frame, -1);
  const Activity after = SideActivity(window_, frame, 1);
  const double level = (before.mismatch + after.mismatch) / 2;
  if (mismatch - level < (mismatch > 0.79 ? 0.15 : 0.4)) return;
  if (window_.Holds(frame + 1) && window_.StepMismatch(frame + 1) > mismatch) return;
  if (IsBridged(window_, frame)) return;
  cuts_.push_back(frame);
  resume_ = frame + window_.Frames(0.1);
}

}  // namespace cineloom
