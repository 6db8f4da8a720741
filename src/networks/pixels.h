#pragma once

#include "compute/warp.h"

// What the wrappers of models of pictures share.

namespace cineloom {

class Model;

struct Point {
  float x = 0;
  float y = 0;
};

// A rectangle, in pixels unless its user says otherwise.
struct Box {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;

  float Area() const { return width * height; }
  Point Centre() const { return {x + width / 2, y + height / 2}; }
};

inline Box BoxAround(Point centre, float width, float height) {
  return {centre.x - width / 2, centre.y - height / 2, width, height};
}

Box Intersection(const Box& a, const Box& b);

inline float SharedArea(const Box& a, const Box& b) { return Intersection(a, b).Area(); }

// The shared area over the joint area.
float Overlap(const Box& a, const Box& b);

// The model's pre-processing, for an input of this size.
TensorLayout LayoutOf(const Model& model, int width, int height);

// Fills an input of this size with the box, whatever its shape.
Affine Stretch(const Box& box, int width, int height);

Box WholeOf(const YuvPlanes& picture);

}  // namespace cineloom
