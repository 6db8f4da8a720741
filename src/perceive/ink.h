#pragma once

#include <cstdint>
#include <vector>

#include "compute/plane.h"
#include "networks/pixels.h"

namespace cineloom {

// Follows the pixels that could be lettering, by the test of compute/strokes.h. Each has an age,
// the number of pictures for which it has been such ink. Boxes are in the picture's pixels, and all
// pictures must be of one size.
class InkMap {
 public:
  struct Census {
    // Ink that Mark has covered and that has stayed since.
    int marked = 0;
    // The rest: what has settled, and what is too young.
    int settled = 0;
    int young = 0;
    // The median age of the settled ink.
    int age = 0;
  };

  // Takes the next picture. Ink counts as settled from the age given.
  void Push(const Plane& luma, int settled_age);

  // Bands in which much unmarked ink has lately settled, from top to bottom. Each is as wide as the
  // ink that rests in it.
  std::vector<Box> FreshBands() const;

  Census Count(const Box& box) const;

  // Marks the settled ink as dealt with.
  void Mark(const Box& box);

  // Makes the ink as if it had come with this picture.
  void Renew(const Box& box);

 private:
  struct Cells {
    int left, top, right, bottom;
  };

  Plane Reduce(const Plane& luma);
  Cells CellsOf(const Box& box) const;
  template <typename Change>
  void Rewrite(const Box& box, Change change);

  // A cell is a square of this many pixels a side.
  int step_ = 1;
  int width_ = 0;
  int height_ = 0;
  int settled_age_ = 1;
  std::vector<uint8_t> reduced_;
  std::vector<uint8_t> ages_;
};

}  // namespace cineloom
