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

  // Ascending, with spans that do not touch.
  const std::vector<Fade>& fades() const { return fades_; }

 private:
  // The partly faded frames on one side of a blank.
  struct Ramp {
    int length = 0;
    // Of the full picture beyond them.
    double contrast = 0;
  };

  // A run of blank frames that has not ended yet.
  struct Blank {
    int64_t begin = 0;
    Ramp out;
    double least_contrast = 0;
  };

  // `edge` is the blank's first frame and `direction` -1, or its last and +1.
  Ramp MeasureRamp(int64_t edge, int direction) const;
  void Close(const Blank& blank, int64_t end);
  void Add(Fade fade);

  const FrameWindow& window_;
  std::optional<Blank> blank_;
  std::vector<Fade> fades_;
};

}  // namespace cineloom
