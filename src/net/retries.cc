#include "net/retries.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>

#include "base/error.h"
#include "base/progress.h"
#include "base/signals.h"

namespace cineloom {

bool Retries::Wait(double asked_seconds) {
  constexpr double kNoticeableSeconds = 3;
  const double seconds =
      std::max(std::ldexp(patience_.first_wait_seconds, failures_), asked_seconds);
  if (++failures_ >= patience_.attempts || seconds > patience_.longest_wait_seconds ||
      SteadySeconds() + seconds > start_ + patience_.total_seconds) {
    return false;
  }
  if (asked_seconds >= kNoticeableSeconds) {
    Log(fmt::format("the server is busy; asking again in {:.0f} s", seconds));
  }
  Pause(seconds);
  return true;
}

void ThrowIfStopped() {
  if (StopSignalled()) throw Error(ErrorKind::kStopped, "stopped; run it again to go on");
}

void Pause(double seconds) {
  const double end = SteadySeconds() + seconds;
  while (SteadySeconds() < end) {
    ThrowIfStopped();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

double SteadySeconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace cineloom
