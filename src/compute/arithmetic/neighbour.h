#pragma once

#include <limits>

#include "compute/arithmetic/host_device.h"

namespace cineloom {

// A row of a table of vectors, and its dot product with a query. By default, no row.
struct Neighbour {
  int row = -1;
  float similarity = -std::numeric_limits<float>::infinity();

  bool operator==(const Neighbour&) const = default;
};

// Ties go to the earlier row, so the best matches do not depend on the order of the search. A
// similarity of NaN or minus infinity beats nothing, not even the lack of a row.
CINELOOM_HOST_DEVICE inline bool Beats(const Neighbour& a, const Neighbour& b) {
  return a.similarity > b.similarity || (a.similarity == b.similarity && a.row < b.row);
}

}  // namespace cineloom
