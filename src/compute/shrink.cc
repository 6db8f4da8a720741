#include "compute/shrink.h"

#include <vector>

#include "compute/arithmetic/cells.h"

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
  for (; x < rows.width; ++x) sums[x] = SumOfColumn(rows, x);
}

}  // namespace
}  // namespace cineloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cineloom {

HWY_EXPORT(SumColumns);

void Shrink(const Plane& plane, int columns, std::span<uint8_t> cells) {
  const int rows = static_cast<int>(cells.size()) / columns;
  std::vector<PixelSpan> across(columns);
  for (int column = 0; column < columns; ++column)
    across[column] = SpanOfCell(column, columns, plane.width);
  std::vector<uint16_t> sums(plane.width);
  auto cell = cells.begin();
  for (int row = 0; row < rows; ++row) {
    const Plane band = BandOfCells(plane, row, rows);
    HWY_DYNAMIC_DISPATCH(SumColumns)(band, sums.data());
    for (const PixelSpan& span : across) *cell++ = MeanOfCell(sums.data(), 1, span, band.height);
  }
}

}  // namespace cineloom
#endif
