#pragma once

#include <array>

#include "networks/pixels.h"

namespace cineloom {

class Model;

// In pixels.
struct Face {
  Box box;
  float score = 0;
  // From left to right as seen: the eyes, the nose, the corners of the mouth.
  std::array<Point, 5> landmarks;
};

// How far the nose is from between the eyes: 0 for a frontal face, and 1 or more for a profile.
float TurnOf(const Face& face);

// The turn, scale and shift that best take the model's landmarks to the face's.
Affine Align(const Face& face, const Model& recognition);

}  // namespace cineloom
