#pragma once

#include <span>

#include "networks/session.h"

namespace cineloom {

// Silero's voice activity detector. It remembers what it has heard, so each stream of sound needs
// its own.
class VoiceDetector {
 public:
  static constexpr int kStepSamples = 512;

  explicit VoiceDetector(const Model& model);

  // The probability that the next step is speech. It is 16 kHz mono, from -1 to 1.
  float Hear(std::span<const float, kStepSamples> step);

 private:
  Session session_;
  Tensor input_;
  Tensor state_;
  Tensor rate_;
  int quiet_steps_ = 0;
};

}  // namespace cineloom
