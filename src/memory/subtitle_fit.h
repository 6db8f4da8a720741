#pragma once

#include <span>

// Whether subtitles are shown when somebody speaks.

namespace cineloom {

struct SecondsSpan {
  double start = 0;
  double end = 0;
};

struct SubtitleFit {
  enum class Verdict {
    // Or there is too little to tell.
    kFits,
    // They would, with `offset` seconds added to their times.
    kShifted,
    // They would, with their times multiplied by `speed`, as when made for another frame rate.
    kDrifts,
    kUnrelated
  };

  Verdict verdict = Verdict::kFits;
  double offset = 0;
  double speed = 1;
};

// Both ascend by start, and lie within `duration`. Only a plain misfit is reported: a false alarm
// would have users spoil good subtitles.
SubtitleFit JudgeSubtitleFit(std::span<const SecondsSpan> cues, std::span<const SecondsSpan> speech,
                             double duration);

}  // namespace cineloom
