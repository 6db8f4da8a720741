#pragma once

#include <vector>

#include "compute/arithmetic/cells.h"

namespace cineloom {

// Shrink without vector code, of a plane whose pixels lie `step` bytes apart.
inline void PlainShrink(const Plane& plane, int step, int columns, std::span<uint8_t> cells) {
  const int rows = static_cast<int>(cells.size()) / columns;
  std::vector<uint16_t> sums(plane.width);
  for (int row = 0; row < rows; ++row) {
    const Plane band = BandOfCells(plane, row, rows);
    for (int x = 0; x < plane.width; ++x) sums[x] = SumOfColumn(band, x * step);
    for (int column = 0; column < columns; ++column) {
      cells[row * columns + column] =
          MeanOfCell(sums.data(), 1, SpanOfCell(column, columns, plane.width), band.height);
    }
  }
}

}  // namespace cineloom
