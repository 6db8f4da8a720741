#include "compute/byte_dots.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/byte_dots.cc"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cineloom::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void DotRows(std::span<const int16_t> query, std::span<const int8_t> table,
             std::span<int32_t> dots) {
  const size_t size = query.size();
  for (size_t at = 0; int32_t& dot : dots) {
    const int8_t* row = table.data() + at;
    size_t i = 0;
    int32_t total = 0;
#if HWY_TARGET != HWY_SCALAR
    // The processor's own prefetching stops at each page's end.
    constexpr size_t kBytesAhead = 2048;
    const hn::ScalableTag<int16_t> words;
    const hn::Rebind<int8_t, decltype(words)> bytes;
    const hn::RepartitionToWide<decltype(words)> sums;
    const size_t lanes = hn::Lanes(words);
    const auto products = [&](size_t from) HWY_ATTR {
      return hn::WidenMulPairwiseAdd(sums, hn::PromoteTo(words, hn::LoadU(bytes, row + from)),
                                     hn::LoadU(words, query.data() + from));
    };
    const size_t ahead = at + size + kBytesAhead <= table.size() ? kBytesAhead : 0;
    auto sum = hn::Zero(sums);
    for (; i + 4 * lanes <= size; i += 4 * lanes) {
      hwy::Prefetch(row + i + ahead);
      sum = hn::Add(sum, hn::Add(hn::Add(products(i), products(i + lanes)),
                                 hn::Add(products(i + 2 * lanes), products(i + 3 * lanes))));
    }
    total = hn::ReduceSum(sums, sum);
#endif
    for (; i < size; ++i) total += query[i] * row[i];
    dot = total;
    at += size;
  }
}

}  // namespace
}  // namespace cineloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cineloom {

HWY_EXPORT(DotRows);

void ByteDots(std::span<const int16_t> query, std::span<const int8_t> table,
              std::span<int32_t> dots) {
  HWY_DYNAMIC_DISPATCH(DotRows)(query, table, dots);
}

}  // namespace cineloom
#endif
