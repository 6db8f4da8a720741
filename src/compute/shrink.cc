#include "compute/shrink.h"

#include <algorithm>
#include <numeric>
#include <vector>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/shrink.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cineloom::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Sums each column of `rows`, which has few enough rows to fit 16 bits.
void SumColumns(const Plane& rows, uint16_t* sums) {
  const hn::ScalableTag<uint16_t> wide;
  const hn::Rebind<uint8_t, decltype(wide)> narrow;
  const int lanes = static_cast<int>(hn::Lanes(wide));
  int x = 0;
  for (; x + lanes <= rows.width; x += lanes) {
    auto sum = hn::Zero(wide);
    for (int y = 0; y < rows.height; ++y) {
      sum = hn::Add(sum, hn::PromoteTo(wide, hn::LoadU(narrow, rows.Row(y) + x)));
    }
    hn::StoreU(sum, wide, sums + x);
  }
  for (; x < rows.width; ++x) {
    sums[x] = 0;
    for (int y = 0; y < rows.height; ++y) sums[x] += rows.Row(y)[x];
  }
}

}  // namespace
}  // namespace cineloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cineloom {
namespace {

HWY_EXPORT(SumColumns);

struct Span {
  int begin;
  int end;
};

// The pixels under cell `index` of `count`; at least one, even in a picture smaller than the grid.
Span SpanOf(int index, int count, int length) {
  const int begin = index * length / count;
  return {begin, std::max((index + 1) * length / count, begin + 1)};
}

}  // namespace

void Shrink(const Plane& plane, int columns, std::span<uint8_t> cells) {
  const int rows = static_cast<int>(cells.size()) / columns;
  std::vector<Span> across(columns);
  for (int column = 0; column < columns; ++column)
    across[column] = SpanOf(column, columns, plane.width);
  std::vector<uint16_t> sums(plane.width);
  auto cell = cells.begin();
  for (int row = 0; row < rows; ++row) {
    const Span down = SpanOf(row, rows, plane.height);
    const int step = (down.end - down.begin + kMaxRowsPerCell - 1) / kMaxRowsPerCell;
    const int count = (down.end - down.begin + step - 1) / step;
    const Plane band{plane.Row(down.begin), plane.stride * step, plane.width, count};
    HWY_DYNAMIC_DISPATCH(SumColumns)(band, sums.data());
    for (const Span& span : across) {
      const unsigned pixels = (span.end - span.begin) * count;
      const unsigned total =
          std::accumulate(sums.begin() + span.begin, sums.begin() + span.end, 0U);
      *cell++ = static_cast<uint8_t>((total + pixels / 2) / pixels);
    }
  }
}

}  // namespace cineloom
#endif
