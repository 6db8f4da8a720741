#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "perceive/frame_window.h"
#include "perceive/shot_detector.h"

namespace cineloom {

// Finds where the picture drains into one plain colour, or rises out of one.
class FadeFinder {
 public:
  struct Fade {
    ShotBoundary boundary;
    // False for a fade that opens or closes the film, or that returns to the same picture. Its
    // span still explains whatever else was found there.
    bool divides_shots = true;
  };

  explicit FadeFinder(const FrameWindow& window) : window_(window) {}

  // Call for each frame in turn, once the window reaches as far past it as the film allows.
  void Study(int64_t frame);

  // Ascending. The span of one may overlap that of the next.
  const std::vector<Fade>& fades() const { return fades_; }

 private:
  // A run of blank frames that has not ended yet.
  struct Blank {
    int64_t begin = 0;
    // Where the picture began to drain; `begin` if it did not.
    int64_t ramp_begin = 0;
  };

  void Close(const Blank& blank, int64_t end);

  const FrameWindow& window_;
  std::optional<Blank> blank_;
  std::vector<Fade> fades_;
};

}  // namespace cineloom
