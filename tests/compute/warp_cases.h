#pragma once

#include <cmath>
#include <vector>

#include "compute/warp.h"

namespace cineloom {

// Turns by `angle`, shrinks by `scale`, and puts the output's corner at (x, y).
inline Affine TurnedMap(float angle, float scale, float x, float y) {
  const float along = scale * std::cos(angle);
  const float across = scale * std::sin(angle);
  return {along, -across, x, across, along, y};
}

// Every count of taps, upright and turned; over the edges, mirrored, flat, far off and not finite.
inline std::vector<Affine> AwkwardMaps() {
  std::vector<Affine> maps{{},
                           {-1.5F, 0, 40, 0, -0.7F, 9},
                           {0, 1, 0, -1, 0, 30},
                           {0, 0, 0.5F, 0, 0, 0.5F},
                           {1, 0, 1e20F, 0, 1, 0},
                           {1e30F, 0, -5e29F, 0, 1, 0},
                           {INFINITY, 0, 0, 0, 1, 0},
                           {1, NAN, 0, 0, 1, 0},
                           {1, 0, 0, 0, NAN, 0}};
  for (const float scale : {0.13F, 2.0F, 3.1F, 5.7F, 11.0F}) {
    for (const float angle : {0.0F, 0.4F, 2.9F}) {
      maps.push_back(TurnedMap(angle, scale, -2.3F, -1.6F));
      maps.push_back(TurnedMap(angle, scale, 60.2F, 31.9F));
    }
  }
  return maps;
}

inline TensorLayout UnevenLayout(int width, int height, bool bgr) {
  return {width, height, bgr, {123.7F, 116.3F, 103.5F}, {58.4F, 57.1F, 50}, 114};
}

}  // namespace cineloom
