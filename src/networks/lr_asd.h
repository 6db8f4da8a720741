#pragma once

#include <span>
#include <vector>

#include "networks/session.h"

namespace cineloom {

// Tells whether a mouth is talking; not whose voice is heard.
class LrAsd {
 public:
  static constexpr int kCropSide = 112;
  static constexpr int kCropsPerSecond = 25;

  explicit LrAsd(const Model& model);

  // Takes 1 to 6 s of grey crops, one after another, and the sound of that time at 16 kHz. Gives a
  // score for each crop; 0 or more means talking.
  std::vector<float> Score(std::span<const float> crops, std::span<const float> sound) const;

 private:
  Session session_;
};

}  // namespace cineloom
