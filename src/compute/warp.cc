#include "compute/warp.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include "compute/arithmetic/warp_pixel.h"
#include "compute/gpu.h"

// The vector form of arithmetic/warp_pixel.h, with the same bits. A sampler makes the integer sums
// of a row of output, and a writer turns them into floats.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/warp.cc"
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cineloom::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Rows are padded to a multiple of this, so only the writers meet a ragged end.
constexpr int kMostLanes = 16;
using FloatTag = hn::CappedTag<float, kMostLanes>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
constexpr FloatTag kFloats;
constexpr IntTag kInts;
constexpr hn::Repartition<int16_t, IntTag> kPairs;

int LaneCount() { return static_cast<int>(hn::Lanes(kFloats)); }

// The luma sum of a pixel outside the picture.
constexpr int32_t kOutside = -1;

struct RowSums {
  RowSums(int width, bool with_colour)
      : size((width + kMostLanes - 1) / kMostLanes * kMostLanes),
        colour(with_colour),
        luma(size),
        blue(colour ? size : 0),
        red(colour ? size : 0) {}

  int size;
  bool colour;
  std::vector<int32_t> luma;
  std::vector<int32_t> blue;
  std::vector<int32_t> red;
};

// Resizes one plane along its axes: blends the rows that an output row needs, then picks from them.
class PlaneResizer {
 public:
  // `scale` takes positions in the picture to the plane.
  PlaneResizer(const Plane& size, const Affine& map, WarpPoint scale, int taps, int bits, int width)
      : map_(map),
        down_(scale.y),
        taps_(taps),
        tap_step_(1 / static_cast<float>(taps)),
        bits_(bits),
        offsets_(static_cast<size_t>(taps) * width),
        weights_(offsets_.size()) {
    for (int tap = 0; tap < taps; ++tap) {
      for (int column = 0; column < width; ++column) {
        const float u = static_cast<float>(column) + TapOffset(tap, tap_step_);
        const Between x = Locate(MapPoint(map, u, 0).x * scale.x, size.width, bits);
        offsets_[tap * width + column] = x.first;
        weights_[tap * width + column] = x.share << 16 | ((1 << bits) - x.share);
      }
    }
    const auto [least, most] = std::ranges::minmax(offsets_);
    left_ = least;
    count_ = std::min(most + 2, size.width) - left_;
    for (int32_t& offset : offsets_) offset -= left_;
    // A pair may end one past the plane, where its weight is zero, and a window further.
    blended_.resize(count_ + WindowSize());
    FindWindows();
  }

  void Resize(const Plane& plane, int row, std::span<int32_t> sums) {
    BlendRows(plane, row);
    const auto* blended = reinterpret_cast<const int16_t*>(blended_.data());
    const int32_t* offsets = offsets_.data();
    const int32_t* windows = windows_.data();
    if (windows_.empty()) {
      SumPairs(sums, [=](size_t i) HWY_ATTR {
        const Ints bytes = hn::ShiftLeft<1>(hn::LoadU(kInts, offsets + i));
        return hn::BitCast(
            kPairs, hn::GatherOffset(kInts, reinterpret_cast<const int32_t*>(blended), bytes));
      });
      return;
    }
    SumPairs(sums, [=](size_t i) HWY_ATTR {
      const int16_t* window = blended + windows[i / LaneCount()];
      const auto picks = hn::BitCast(kPairs, hn::LoadU(kInts, offsets + i));
      return hn::TwoTablesLookupLanes(kPairs, hn::LoadU(kPairs, window),
                                      hn::LoadU(kPairs, window + hn::Lanes(kPairs)),
                                      hn::IndicesFromVec(kPairs, picks));
    });
  }

 private:
  // Taken from the blended rows, since only signed pairs multiply and add in one instruction.
  static constexpr uint16_t kBias = 0x8000;

  static int WindowSize() { return 2 * static_cast<int>(hn::Lanes(kPairs)); }

  // Unless the plane shrinks about four times or more, the pairs of each vector of output lie
  // within two vectors of `blended_`. Shuffling those is much quicker than gathering.
  void FindWindows() {
    std::vector<int32_t> windows;
    for (size_t i = 0; i < offsets_.size(); i += LaneCount()) {
      const auto [least, most] = std::ranges::minmax(std::span(offsets_).subspan(i, LaneCount()));
      if (most + 1 - least >= WindowSize()) return;
      windows.push_back(least);
    }
    windows_ = std::move(windows);
    for (size_t i = 0; i < offsets_.size(); ++i) {
      const int32_t first = offsets_[i] - windows_[i / LaneCount()];
      offsets_[i] = (first + 1) << 16 | first;
    }
  }

  template <typename PairsAt>
  HWY_INLINE void SumPairs(std::span<int32_t> sums, const PairsAt& pairs_at) const {
    const Ints bias = hn::Set(kInts, kBias * (taps_ << bits_));
    const int32_t* weights = weights_.data();
    const size_t end = weights_.size();
    for (size_t column = 0; column < sums.size(); column += LaneCount()) {
      Ints sum = bias;
      for (size_t i = column; i < end; i += sums.size()) {
        const auto weight = hn::BitCast(kPairs, hn::LoadU(kInts, weights + i));
        sum = hn::Add(sum, hn::WidenMulPairwiseAdd(kInts, pairs_at(i), weight));
      }
      hn::StoreU(sum, kInts, &sums[column]);
    }
  }

  void BlendRows(const Plane& plane, int row) {
    for (int tap = 0; tap < taps_; ++tap) {
      const float v = static_cast<float>(row) + TapOffset(tap, tap_step_);
      const Between y = Locate(MapPoint(map_, 0, v).y * down_, plane.height, bits_);
      AddRows(plane.Row(y.first) + left_, plane.Row(y.second) + left_, y.share, tap == 0);
    }
  }

  void AddRows(const uint8_t* above, const uint8_t* below, int share, bool first) {
    const hn::ScalableTag<uint16_t> words;
    const hn::Rebind<uint8_t, decltype(words)> bytes;
    const int lanes = static_cast<int>(hn::Lanes(words));
    const int rest = (1 << bits_) - share;
    const auto above_weight = hn::Set(words, static_cast<uint16_t>(rest));
    const auto below_weight = hn::Set(words, static_cast<uint16_t>(share));
    uint16_t* blended = blended_.data();
    const int count = count_;
    int x = 0;
    for (; x + lanes <= count; x += lanes) {
      auto sum = first ? hn::Set(words, kBias) : hn::LoadU(words, blended + x);
      sum = hn::MulAdd(hn::PromoteTo(words, hn::LoadU(bytes, above + x)), above_weight, sum);
      sum = hn::MulAdd(hn::PromoteTo(words, hn::LoadU(bytes, below + x)), below_weight, sum);
      hn::StoreU(sum, words, blended + x);
    }
    for (; x < count; ++x) {
      blended[x] =
          static_cast<uint16_t>((first ? kBias : blended[x]) + above[x] * rest + below[x] * share);
    }
  }

  Affine map_;
  float down_;
  int taps_;
  float tap_step_;
  int bits_;
  // For each tap and column, a pair of neighbours in `blended_`: the index of the first or, with
  // windows, the indices of both in theirs; and the weights of both.
  std::vector<int32_t> offsets_;
  std::vector<int32_t> weights_;
  std::vector<int32_t> windows_;
  // The columns of the plane that are read.
  int left_ = 0;
  int count_ = 0;
  std::vector<uint16_t> blended_;
};

// For maps that neither turn nor shear.
class UprightSampler {
 public:
  UprightSampler(const WarpPlan& plan, const RowSums& sums)
      : plan_(plan),
        luma_(plan.frame.planes.luma, plan.map, {1, 1}, plan.taps, plan.luma_bits, sums.size) {
    const YuvPlanes& planes = plan.frame.planes;
    if (sums.colour) {
      chroma_.emplace(planes.blue, plan.map, WarpPoint{plan.chroma_across, plan.chroma_down}, 1,
                      kChromaBits, sums.size);
    }
    const auto inside = [&](int column) {
      return IsWithin(MapPoint(plan.map, static_cast<float>(column) + 0.5F, 0).x,
                      planes.luma.width);
    };
    while (begin_ < sums.size && !inside(begin_)) ++begin_;
    end_ = begin_;
    while (end_ < sums.size && inside(end_)) ++end_;
  }

  void Sample(int row, RowSums& sums) {
    const YuvPlanes& planes = plan_.frame.planes;
    if (!IsWithin(MapPoint(plan_.map, 0, static_cast<float>(row) + 0.5F).y, planes.luma.height)) {
      std::ranges::fill(sums.luma, kOutside);
      return;
    }
    luma_.Resize(planes.luma, row, sums.luma);
    std::fill(sums.luma.begin(), sums.luma.begin() + begin_, kOutside);
    std::fill(sums.luma.begin() + end_, sums.luma.end(), kOutside);
    if (!chroma_) return;
    chroma_->Resize(planes.blue, row, sums.blue);
    chroma_->Resize(planes.red, row, sums.red);
  }

 private:
  const WarpPlan& plan_;
  PlaneResizer luma_;
  std::optional<PlaneResizer> chroma_;
  // The columns inside the picture.
  int begin_ = 0;
  int end_ = 0;
};

// Locate's position, before it is split.
HWY_INLINE Ints FixedPositions(Floats positions, int length, int bits) {
  const auto unit = static_cast<float>(1 << bits);
  const Floats scaled =
      hn::Sub(hn::Mul(positions, hn::Set(kFloats, unit)), hn::Set(kFloats, (unit - 1) * 0.5F));
  const Floats last = hn::Set(kFloats, static_cast<float>((length - 1) << bits));
  return hn::ConvertInRangeTo(
      kInts, hn::IfThenElseZero(hn::Gt(scaled, hn::Zero(kFloats)), hn::Min(scaled, last)));
}

HWY_INLINE Ints Mix(Ints a, Ints b, Ints fixed, int bits) {
  const Ints share = hn::And(fixed, hn::Set(kInts, (1 << bits) - 1));
  return hn::MulAdd(hn::Sub(b, a), share, hn::ShiftLeftSame(a, bits));
}

HWY_INLINE Ints BlendInRows(const Plane& plane, Ints rows, Ints x, int bits) {
  // Four bytes are read at a time, from further left where the row would end among them.
  const Ints left = hn::ShiftRightSame(x, bits);
  const Ints start = hn::Min(left, hn::Set(kInts, plane.width - 4));
  const Ints offsets = hn::MulAdd(rows, hn::Set(kInts, static_cast<int>(plane.stride)), start);
  const Ints four =
      hn::Shr(hn::GatherOffset(kInts, reinterpret_cast<const int32_t*>(plane.pixels), offsets),
              hn::ShiftLeft<3>(hn::Sub(left, start)));
  const Ints byte = hn::Set(kInts, 255);
  return Mix(hn::And(four, byte), hn::And(hn::ShiftRight<8>(four), byte), x, bits);
}

HWY_INLINE Ints BlendAt(const Plane& plane, Floats across, Floats down, int bits) {
  const Ints x = FixedPositions(across, plane.width, bits);
  const Ints y = FixedPositions(down, plane.height, bits);
  const Ints above = hn::ShiftRightSame(y, bits);
  const Ints below = hn::Min(hn::Add(above, hn::Set(kInts, 1)), hn::Set(kInts, plane.height - 1));
  return Mix(BlendInRows(plane, above, x, bits), BlendInRows(plane, below, x, bits), y, bits);
}

// For any map. It needs planes that CanGather.
class TurnedSampler {
 public:
  TurnedSampler(const WarpPlan& plan, const RowSums& /*sums*/) : plan_(plan) {}

  void Sample(int row, RowSums& sums) const {
    const YuvPlanes& planes = plan_.frame.planes;
    const auto v = static_cast<float>(row);
    for (int column = 0; column < sums.size; column += LaneCount()) {
      const Floats u = hn::Iota(kFloats, column);
      const Floats x = MapX(u, 0.5F, v + 0.5F);
      const Floats y = MapY(u, 0.5F, v + 0.5F);
      const auto inside = hn::And(Within(x, planes.luma.width), Within(y, planes.luma.height));
      Ints luma = hn::Set(kInts, kOutside);
      if (!hn::AllFalse(kFloats, inside)) {
        luma = hn::IfThenElse(hn::RebindMask(kInts, inside), SumTaps(u, v), luma);
        if (sums.colour) {
          const Floats across = hn::Mul(x, hn::Set(kFloats, plan_.chroma_across));
          const Floats down = hn::Mul(y, hn::Set(kFloats, plan_.chroma_down));
          hn::StoreU(BlendAt(planes.blue, across, down, kChromaBits), kInts, &sums.blue[column]);
          hn::StoreU(BlendAt(planes.red, across, down, kChromaBits), kInts, &sums.red[column]);
        }
      }
      hn::StoreU(luma, kInts, &sums.luma[column]);
    }
  }

 private:
  static HWY_INLINE hn::Mask<FloatTag> Within(Floats positions, int length) {
    return hn::And(hn::Ge(positions, hn::Zero(kFloats)),
                   hn::Lt(positions, hn::Set(kFloats, static_cast<float>(length))));
  }

  static HWY_INLINE Floats Line(float slope, Floats u, float offset, float start) {
    return hn::Add(hn::Mul(hn::Set(kFloats, slope), hn::Add(u, hn::Set(kFloats, offset))),
                   hn::Set(kFloats, start));
  }

  // MapPoint of (u + offset, v).
  HWY_INLINE Floats MapX(Floats u, float offset, float v) const {
    return Line(plan_.map.xx, u, offset, plan_.map.xy * v + plan_.map.dx);
  }
  HWY_INLINE Floats MapY(Floats u, float offset, float v) const {
    return Line(plan_.map.yx, u, offset, plan_.map.yy * v + plan_.map.dy);
  }

  HWY_INLINE Ints SumTaps(Floats u, float v) const {
    Ints sum = hn::Zero(kInts);
    for (int down = 0; down < plan_.taps; ++down) {
      const float tap_v = v + TapOffset(down, plan_.tap_step);
      for (int across = 0; across < plan_.taps; ++across) {
        const float offset = TapOffset(across, plan_.tap_step);
        sum = hn::Add(sum, BlendAt(plan_.frame.planes.luma, MapX(u, offset, tap_v),
                                   MapY(u, offset, tap_v), plan_.luma_bits));
      }
    }
    return sum;
  }

  const WarpPlan& plan_;
};

HWY_INLINE Floats LoadLevels(const int32_t* sums, int zero) {
  return hn::ConvertTo(kFloats, hn::Sub(hn::LoadU(kInts, sums), hn::Set(kInts, zero)));
}

HWY_INLINE Floats Times(float factor, Floats values) {
  return hn::Mul(hn::Set(kFloats, factor), values);
}

HWY_INLINE Floats ClampLevels(Floats levels) {
  return hn::Clamp(levels, hn::Zero(kFloats), hn::Set(kFloats, 255));
}

HWY_INLINE Floats UnlessOutside(const int32_t* luma_sums, Floats levels, float outside) {
  return hn::IfThenElse(hn::RebindMask(kFloats, hn::IsNegative(hn::LoadU(kInts, luma_sums))),
                        hn::Set(kFloats, outside), levels);
}

HWY_INLINE void StoreUpTo(Floats values, float* to, int room) {
  if (room >= LaneCount()) {
    hn::StoreU(values, kFloats, to);
  } else {
    hn::StoreN(values, kFloats, to, room);
  }
}

void WriteGrey(const WarpPlan& plan, const RowSums& sums, const TensorLayout& layout, float* row) {
  for (int x = 0; x < layout.width; x += LaneCount()) {
    const Floats luma = ClampLevels(Times(plan.luma_gain, LoadLevels(&sums.luma[x], plan.black)));
    StoreUpTo(UnlessOutside(&sums.luma[x], luma, layout.outside), row + x, layout.width - x);
  }
}

void WriteColours(const WarpPlan& plan, const RowSums& sums, const TensorLayout& layout,
                  float* row) {
  const TensorChannels channels = ChannelsOf(layout);
  const std::array<float, 4> matrix = plan.matrix;
  for (int x = 0; x < layout.width; x += LaneCount()) {
    const auto store = [&](const TensorChannel& channel, Floats levels) HWY_ATTR {
      levels = ClampLevels(UnlessOutside(&sums.luma[x], levels, layout.outside));
      StoreUpTo(Times(channel.gain, hn::Sub(levels, hn::Set(kFloats, channel.mean))),
                row + channel.offset + x, layout.width - x);
    };
    const Floats luma = Times(plan.luma_gain, LoadLevels(&sums.luma[x], plan.black));
    const Floats cb = LoadLevels(&sums.blue[x], kNoColour);
    const Floats cr = LoadLevels(&sums.red[x], kNoColour);
    store(channels[0], hn::Add(luma, Times(matrix[0], cr)));
    store(channels[1], hn::Sub(hn::Sub(luma, Times(matrix[1], cb)), Times(matrix[2], cr)));
    store(channels[2], hn::Add(luma, Times(matrix[3], cb)));
  }
}

template <typename Sampler>
void WarpRows(const WarpPlan& plan, const TensorLayout& layout, bool colour, float* output) {
  RowSums sums(layout.width, colour);
  Sampler sampler(plan, sums);
  for (int row = 0; row < layout.height; ++row, output += layout.width) {
    sampler.Sample(row, sums);
    (colour ? WriteColours : WriteGrey)(plan, sums, layout, output);
  }
}

// Gathers read four bytes, at offsets that are positive and fit 32 bits.
bool CanGather(const Plane& plane) {
  return plane.width >= 4 && plane.stride >= 0 &&
         plane.stride * plane.height <= std::numeric_limits<int32_t>::max();
}

// Without `colour`, only the layout's size and outside count.
void Warp(const WarpPlan& plan, const TensorLayout& layout, bool colour, float* output) {
  const YuvPlanes& planes = plan.frame.planes;
  const bool empty = planes.luma.width == 0 || planes.luma.height == 0 || layout.width == 0;
  if (!empty && plan.map.xy == 0 && plan.map.yx == 0) {
    WarpRows<UprightSampler>(plan, layout, colour, output);
  } else if (CanGather(planes.luma) &&
             (!colour || (CanGather(planes.blue) && CanGather(planes.red)))) {
    WarpRows<TurnedSampler>(plan, layout, colour, output);
  } else if (colour) {
    PlainWarpToTensor(plan, layout, output);
  } else {
    PlainWarpToGrey(plan, layout.width, layout.height, layout.outside, output);
  }
}

}  // namespace
}  // namespace cineloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cineloom {

HWY_EXPORT(Warp);

void WarpToTensor(const YuvPlanes& picture, const Affine& to_picture, const TensorLayout& layout,
                  std::span<float> tensor) {
  if (picture.on_gpu) {
    const GpuFloats warped(tensor.size());
    StreamOfThread()->WarpToTensor(FrameOf(picture), to_picture, layout, warped.span());
    StreamOfThread()->Copy(tensor.data(), warped.span().data(), tensor.size_bytes());
    return;
  }
  HWY_DYNAMIC_DISPATCH(Warp)(WarpPlan({picture}, to_picture), layout, true, tensor.data());
}

void WarpToGrey(const YuvPlanes& picture, const Affine& to_picture, int width, float outside,
                std::span<float> grey) {
  if (grey.empty()) return;
  if (picture.on_gpu) {
    const GpuFloats warped(grey.size());
    StreamOfThread()->WarpToGrey(FrameOf(picture), to_picture, width, outside, warped.span());
    StreamOfThread()->Copy(grey.data(), warped.span().data(), grey.size_bytes());
    return;
  }
  const TensorLayout layout{
      .width = width, .height = static_cast<int>(grey.size()) / width, .outside = outside};
  HWY_DYNAMIC_DISPATCH(Warp)(WarpPlan({picture}, to_picture), layout, false, grey.data());
}

}  // namespace cineloom
#endif
