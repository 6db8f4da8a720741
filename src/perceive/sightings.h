#pragma once

#include "networks/pixels.h"

// The box of a row of Observed, which counts in shares of the picture.

namespace cineloom {

template <typename Sighting>
Box BoxOf(const Sighting& sighting) {
  return {sighting.x(), sighting.y(), sighting.width(), sighting.height()};
}

template <typename Sighting>
void SetBox(const Box& pixels, const YuvPlanes& picture, Sighting& sighting) {
  const Box whole = WholeOf(picture);
  sighting.set_x(pixels.x / whole.width);
  sighting.set_y(pixels.y / whole.height);
  sighting.set_width(pixels.width / whole.width);
  sighting.set_height(pixels.height / whole.height);
}

}  // namespace cineloom
