#pragma once

#include <span>
#include <vector>

#include "networks/session.h"

namespace cineloom {

// Voiceprints, from any graph with WeSpeaker's ports.
class VoiceEmbedder {
 public:
  // The graphs pool a mean and a deviation over time, and so need a few frames.
  static constexpr int kLeastMilliseconds = 200;

  explicit VoiceEmbedder(const Model& model);

  // A unit vector for each window. The windows are equally long: 16 kHz mono, from -1 to 1.
  Tensor Embed(std::span<const std::span<const float>> windows) const;

 private:
  Session session_;
};

}  // namespace cineloom
