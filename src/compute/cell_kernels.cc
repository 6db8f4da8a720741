#include "compute/cell_kernels.h"

#include <cstdlib>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/cell_kernels.cc"
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cineloom::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

int SumDifferences(const uint8_t* a, const uint8_t* b, size_t size) {
  const hn::ScalableTag<uint8_t> bytes;
  const hn::Repartition<uint64_t, decltype(bytes)> wide;
  auto sums = hn::Zero(wide);
  size_t i = 0;
  for (; i + hn::Lanes(bytes) <= size; i += hn::Lanes(bytes)) {
    sums = hn::Add(sums, hn::SumsOf8AbsDiff(hn::LoadU(bytes, a + i), hn::LoadU(bytes, b + i)));
  }
  int sum = static_cast<int>(hn::ReduceSum(wide, sums));
  for (; i < size; ++i) sum += std::abs(a[i] - b[i]);
  return sum;
}

int SumDeviations(const uint8_t* a, uint8_t level, size_t size) {
  const hn::ScalableTag<uint8_t> bytes;
  const hn::Repartition<uint64_t, decltype(bytes)> wide;
  auto sums = hn::Zero(wide);
  size_t i = 0;
  for (; i + hn::Lanes(bytes) <= size; i += hn::Lanes(bytes)) {
    sums = hn::Add(sums, hn::SumsOf8AbsDiff(hn::LoadU(bytes, a + i), hn::Set(bytes, level)));
  }
  int sum = static_cast<int>(hn::ReduceSum(wide, sums));
  for (; i < size; ++i) sum += std::abs(a[i] - level);
  return sum;
}

int DotDifferences(const uint8_t* a, const uint8_t* b, const uint8_t* c, const uint8_t* d,
                   size_t size) {
  const hn::ScalableTag<int16_t> words;
  const hn::Rebind<uint8_t, decltype(words)> bytes;
  const hn::Repartition<int32_t, decltype(words)> wide;
  auto sums = hn::Zero(wide);
  size_t i = 0;
  for (; i + hn::Lanes(words) <= size; i += hn::Lanes(words)) {
    const auto left = hn::Sub(hn::PromoteTo(words, hn::LoadU(bytes, a + i)),
                              hn::PromoteTo(words, hn::LoadU(bytes, b + i)));
    const auto right = hn::Sub(hn::PromoteTo(words, hn::LoadU(bytes, c + i)),
                               hn::PromoteTo(words, hn::LoadU(bytes, d + i)));
    sums = hn::Add(sums, hn::WidenMulPairwiseAdd(wide, left, right));
  }
  int sum = hn::ReduceSum(wide, sums);
  for (; i < size; ++i) sum += (a[i] - b[i]) * (c[i] - d[i]);
  return sum;
}

}  // namespace
}  // namespace cineloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cineloom {

HWY_EXPORT(SumDifferences);
HWY_EXPORT(SumDeviations);
HWY_EXPORT(DotDifferences);

int SumOfDifferences(std::span<const uint8_t> a, std::span<const uint8_t> b) {
  return HWY_DYNAMIC_DISPATCH(SumDifferences)(a.data(), b.data(), a.size());
}

int SumOfDeviations(std::span<const uint8_t> a, uint8_t level) {
  return HWY_DYNAMIC_DISPATCH(SumDeviations)(a.data(), level, a.size());
}

int DotOfDifferences(std::span<const uint8_t> a, std::span<const uint8_t> b,
                     std::span<const uint8_t> c, std::span<const uint8_t> d) {
  return HWY_DYNAMIC_DISPATCH(DotDifferences)(a.data(), b.data(), c.data(), d.data(), a.size());
}

}  // namespace cineloom
#endif
