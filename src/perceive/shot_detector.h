#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "perceive/signature.h"

namespace cineloom {

// Raise it with any change that can move a boundary, so that archives are made again.
inline constexpr int kShotDetectorVersion = 1;

struct ShotBoundary {
  enum class Kind { kCut, kDissolve, kFade };

  Kind kind = Kind::kCut;
  // The first frame of the new shot.
  int64_t frame = 0;
  // The frames that the transition takes, end exclusive. For a cut both equal `frame`.
  int64_t span_begin = 0;
  int64_t span_end = 0;

  bool operator==(const ShotBoundary&) const = default;
};

// Finds where shots begin. It holds a few seconds of signatures, however long the film is.
class ShotDetector {
 public:
  explicit ShotDetector(double frames_per_second);
  ~ShotDetector();

  // Takes the film's next frame.
  void Push(const Signature& signature);

  // Ends the film. The boundaries ascend strictly, lie within [1, frames), and their spans do not
  // overlap.
  std::vector<ShotBoundary> Finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace cineloom
