#pragma once

#include <algorithm>
#include <chrono>
#include <string>
#include <utility>

#include "schema/unit.pb.h"

// What both ends of the work queue share.

namespace cineloom {

struct RankSetup;

// Throws Error(kSystem) if it is none.
Envelope OpenEnvelope(const std::string& bytes);

Envelope StopEnvelope();
Envelope HelloEnvelope(const RankSetup& setup);

// MPI's blocking calls spin, so ranks poll and sleep. Messages come in bursts: the sleep is short
// after one, and grows while none comes.
class Backoff {
 public:
  explicit Backoff(std::chrono::microseconds longest) : longest_(longest) {}

  std::chrono::microseconds Next() {
    return std::exchange(pause_, std::min(pause_ * 3 / 2, longest_));
  }
  void Reset() { pause_ = kShortest; }

 private:
  static constexpr std::chrono::microseconds kShortest{200};

  std::chrono::microseconds longest_;
  std::chrono::microseconds pause_ = kShortest;
};

}  // namespace cineloom
