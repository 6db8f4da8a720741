#pragma once

#include <cstdint>
#include <vector>

#include "perceive/frame_window.h"
#include "perceive/shot_detector.h"

namespace cineloom {

// Finds runs of frames that are mixtures of two unrelated pictures.
class DissolveFinder {
 public:
  struct Dissolve {
    ShotBoundary boundary;
    // Positive; higher is surer.
    double score = 0;
  };

  explicit DissolveFinder(const FrameWindow& window);

  // Call for each frame in turn, once the window reaches as far past it as the film allows.
  void Study(int64_t frame);

  // Ascending, with spans that do not overlap.
  const std::vector<Dissolve>& dissolves() const { return dissolves_; }

 private:
  // Keeps the surest of those that overlap.
  void Offer(const Dissolve& dissolve);

  const FrameWindow& window_;
  // The distances, in frames, from the middle of a dissolve to the ends that are tried.
  std::vector<int> radii_;
  std::vector<Dissolve> dissolves_;
};

}  // namespace cineloom
