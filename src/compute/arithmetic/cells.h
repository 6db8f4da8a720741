#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "compute/arithmetic/host_device.h"
#include "compute/plane.h"

// Shrinking a plane to a grid of cells, as shot signatures do.

namespace cineloom {

// A cell reads at most this many evenly spaced rows: more would cost time and change little.
inline constexpr int kMaxRowsPerCell = 12;

// Steps from the lowest value of limited range to the highest.
inline constexpr int kLumaSteps = 219;
inline constexpr int kChromaSteps = 224;

struct CellGrid {
  int columns = 0;
  int rows = 0;
};

struct PixelSpan {
  int begin;
  int end;
};

// The pixels under cell `index` of `count`; at least one, even in a picture smaller than the grid.
CINELOOM_HOST_DEVICE inline PixelSpan SpanOfCell(int index, int count, int length) {
  const int begin = index * length / count;
  return {begin, std::max((index + 1) * length / count, begin + 1)};
}

// The rows of `plane` that row `row` of `rows` of cells reads.
CINELOOM_HOST_DEVICE inline Plane BandOfCells(const Plane& plane, int row, int rows) {
  const PixelSpan down = SpanOfCell(row, rows, plane.height);
  const int step = (down.end - down.begin + kMaxRowsPerCell - 1) / kMaxRowsPerCell;
  return {plane.pixels + down.begin * plane.stride, plane.stride * step, plane.width,
          (down.end - down.begin + step - 1) / step};
}

// The sum of the bytes at `offset` in each row.
CINELOOM_HOST_DEVICE inline uint16_t SumOfColumn(const Plane& band, int offset) {
  int sum = 0;
  for (int y = 0; y < band.height; ++y) sum += band.pixels[y * band.stride + offset];
  return static_cast<uint16_t>(sum);
}

// The rounded mean of a cell, from the sums of its band's columns, which lie `step` apart.
CINELOOM_HOST_DEVICE inline uint8_t MeanOfCell(const uint16_t* sums, int step, PixelSpan across,
                                               int band_height) {
  const unsigned pixels = (across.end - across.begin) * band_height;
  unsigned total = 0;
  for (int x = across.begin; x < across.end; ++x) total += sums[x * step];
  return static_cast<uint8_t>((total + pixels / 2) / pixels);
}

// Takes a full-range value to limited range.
CINELOOM_HOST_DEVICE inline uint8_t LimitedValue(uint8_t value, int steps) {
  return static_cast<uint8_t>(16 + (value * steps + 127) / 255);
}

inline void LimitRange(std::span<uint8_t> cells, int steps) {
  for (uint8_t& cell : cells) cell = LimitedValue(cell, steps);
}

}  // namespace cineloom
