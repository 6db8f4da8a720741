#include "compute/vectors.h"

#include <cmath>

#include "compute/arithmetic/dot.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/vectors.cc"
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cineloom::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

float SumProducts(const float* a, const float* b, size_t size) {
  const hn::CappedTag<float, kDotLanes> floats;
  const size_t whole = size - size % kDotLanes;
  LaneSums sums;
  // Narrow vectors take several passes.
  for (size_t lane = 0; lane < kDotLanes; lane += hn::Lanes(floats)) {
    auto sum = hn::Zero(floats);
    for (size_t i = lane; i < whole; i += kDotLanes)
      sum = hn::Add(sum, hn::Mul(hn::LoadU(floats, a + i), hn::LoadU(floats, b + i)));
    hn::StoreU(sum, floats, &sums[lane]);
  }
  for (size_t i = whole; i < size; ++i) sums[i - whole] += a[i] * b[i];
  return FoldLanes(sums);
}

}  // namespace
}  // namespace cineloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cineloom {

HWY_EXPORT(SumProducts);

float Dot(std::span<const float> a, std::span<const float> b) {
  return HWY_DYNAMIC_DISPATCH(SumProducts)(a.data(), b.data(), a.size());
}

void Normalise(std::span<float> vector) {
  // No float's square overflows or vanishes in a double.
  double squares = 0;
  for (const double value : vector) squares += value * value;
  if (squares == 0) return;
  const double scale = 1 / std::sqrt(squares);
  for (float& value : vector) value = static_cast<float>(value * scale);
}

}  // namespace cineloom
#endif
