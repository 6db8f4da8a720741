#include "compute/strokes.h"

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/strokes.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cineloom::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int kReach = 6;
// It takes more to become a stroke than to stay one, so that coding noise does not reset ages.
constexpr uint8_t kBrightToStart = 150;
constexpr uint8_t kContrastToStart = 70;
constexpr uint8_t kBrightToStay = 120;
constexpr uint8_t kContrastToStay = 40;

template <typename Tag>
HWY_INLINE hn::Vec<Tag> Darkest(Tag tag, const uint8_t* pixels, ptrdiff_t way) {
  const auto near = hn::Min(hn::LoadU(tag, pixels + way), hn::LoadU(tag, pixels + 2 * way));
  const auto far = hn::Min(hn::LoadU(tag, pixels + 3 * way), hn::LoadU(tag, pixels + 4 * way));
  return hn::Min(hn::Min(near, far), hn::LoadU(tag, pixels + kReach * way));
}

template <typename Tag>
HWY_INLINE void AgeLanes(Tag tag, const uint8_t* pixels, ptrdiff_t stride, uint8_t* ages) {
  const auto beside = hn::Max(Darkest(tag, pixels, -1), Darkest(tag, pixels, 1));
  const auto across = hn::Max(Darkest(tag, pixels, -stride), Darkest(tag, pixels, stride));
  const auto value = hn::LoadU(tag, pixels);
  const auto contrast = hn::SaturatedSub(value, hn::Min(beside, across));
  const auto age = hn::LoadU(tag, ages);
  const auto starts = hn::Eq(age, hn::Zero(tag));
  const auto least_value =
      hn::IfThenElse(starts, hn::Set(tag, kBrightToStart), hn::Set(tag, kBrightToStay));
  const auto least_contrast =
      hn::IfThenElse(starts, hn::Set(tag, kContrastToStart), hn::Set(tag, kContrastToStay));
  const auto older =
      hn::IfThenElse(hn::Lt(age, hn::Set(tag, kOldestStroke)), hn::Add(age, hn::Set(tag, 1)), age);
  const auto fails = hn::Or(hn::Lt(value, least_value), hn::Lt(contrast, least_contrast));
  hn::StoreU(hn::IfThenZeroElse(fails, older), tag, ages);
}

void AgeRows(const Plane& luma, uint8_t* ages) {
  const hn::ScalableTag<uint8_t> many;
  const hn::CappedTag<uint8_t, 1> one;
  const int lanes = static_cast<int>(hn::Lanes(many));
  const int end = luma.width - kReach;
  for (int y = kReach; y < luma.height - kReach; ++y) {
    uint8_t* row = ages + ptrdiff_t{1} * y * luma.width;
    int x = kReach;
    for (; x + lanes <= end; x += lanes) AgeLanes(many, luma.Row(y) + x, luma.stride, row + x);
    for (; x < end; ++x) AgeLanes(one, luma.Row(y) + x, luma.stride, row + x);
  }
}

}  // namespace
}  // namespace cineloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cineloom {

HWY_EXPORT(AgeRows);

void AgeStrokes(const Plane& luma, std::span<uint8_t> ages) {
  HWY_DYNAMIC_DISPATCH(AgeRows)(luma, ages.data());
}

}  // namespace cineloom
#endif
