#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "compute/plane.h"
#include "networks/session.h"

namespace cineloom {

// TransNetV2: tells where shots end, from a window of tiny pictures.
class TransNet {
 public:
  static constexpr int kWidth = 48;
  static constexpr int kHeight = 27;
  static constexpr int kWindow = 100;
  // This many pictures at each end of a window are only context.
  static constexpr int kContext = 25;

  // Rows of RGB pixels.
  using Thumbnail = std::array<uint8_t, size_t{3} * kWidth * kHeight>;

  struct Score {
    // That the picture ends a shot.
    float cut = 0;
    // That it is part of a transition.
    float transition = 0;
  };

  explicit TransNet(const Model& model);

  static Thumbnail ThumbnailOf(const YuvPlanes& picture);

  // Scores the pictures between the contexts. A short window is filled up with its last picture.
  std::vector<Score> Judge(std::span<const Thumbnail> window) const;

 private:
  Session session_;
};

}  // namespace cineloom
