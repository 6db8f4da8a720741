#pragma once

#include <algorithm>
#include <chrono>
#include <utility>

namespace cineloom {

// Counts the seconds in which a loop that reads it often was running, so that a job which was
// suspended does not take its units for hung.
class AwakeClock {
 public:
  double Seconds() {
    const auto now = std::chrono::steady_clock::now();
    const std::chrono::duration<double> step = now - std::exchange(read_, now);
    seconds_ += std::min(step.count(), 1.0);
    return seconds_;
  }

 private:
  std::chrono::steady_clock::time_point read_ = std::chrono::steady_clock::now();
  double seconds_ = 0;
};

}  // namespace cineloom
