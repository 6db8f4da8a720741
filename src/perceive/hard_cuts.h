#pragma once

#include <cstdint>
#include <vector>

#include "perceive/frame_window.h"

namespace cineloom {

// Whether a step from one frame to the other would be a cut even where nothing else moves.
bool MightBeCut(const FrameWindow& window, int64_t a, int64_t b);

// Finds the frames that break with the one before more than the motion around them explains.
class HardCutFinder {
 public:
  explicit HardCutFinder(const FrameWindow& window) : window_(window) {}

  // Call for each frame in turn, once the window reaches as far past it as the film allows.
  void Study(int64_t frame);

  // The first frames of new shots, ascending.
  const std::vector<int64_t>& cuts() const { return cuts_; }

 private:
  const FrameWindow& window_;
  std::vector<int64_t> cuts_;
  double last_score_ = 0;
  // The latest frame that shows its shot plainly, being neither a flash nor a blend.
  int64_t last_clear_ = 0;
};

}  // namespace cineloom
