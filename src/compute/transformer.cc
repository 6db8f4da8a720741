#include "compute/transformer.h"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <numbers>
#include <vector>

#include "compute/vectors.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/transformer.cc"
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cineloom::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kHeadWidthStep / 4>;
using Values = hn::Vec<Floats>;

// Highway's MulAdd and Exp round once or twice, as the processor has it.
HWY_INLINE Values MulThenAdd(Values a, Values b, Values sum) { return hn::Add(hn::Mul(a, b), sum); }

// The lowest power's coefficient comes first.
template <typename... Higher>
HWY_INLINE Values Polynomial(Values x, float lowest, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return hn::Set(Floats(), lowest);
  } else {
    return MulThenAdd(Polynomial(x, higher...), x, hn::Set(Floats(), lowest));
  }
}

// 2 to the power of `x`, which is not positive.
HWY_INLINE Values PowerOfTwo(Values x) {
  const Floats floats;
  // Products of anything smaller could be denormal, and so very slow.
  x = hn::Max(x, hn::Set(floats, -60));
  const auto whole = hn::NearestInt(x);
  const Values rest = hn::Mul(hn::Sub(x, hn::ConvertTo(floats, whole)),
                              hn::Set(floats, std::numbers::ln2_v<float>));
  const Values power = Polynomial(rest, 1.F, 1.F, 1.F / 2, 1.F / 6, 1.F / 24, 1.F / 120, 1.F / 720);
  const hn::RebindToSigned<Floats> bits;
  return hn::BitCast(floats, hn::Add(hn::BitCast(bits, power), hn::ShiftLeft<23>(whole)));
}

void GeluOfAll(std::span<float> values) {
  const Floats floats;
  for (size_t i = 0; i < values.size(); i += hn::Lanes(floats)) {
    const Values x = hn::LoadN(floats, &values[i], values.size() - i);
    // Abramowitz and Stegun's 7.1.26, for erfc(|x| / sqrt 2).
    const Values t = hn::Div(
        hn::Set(floats, 1), Polynomial(hn::Abs(x), 1.F, 0.3275911F / std::numbers::sqrt2_v<float>));
    const Values bell =
        PowerOfTwo(hn::Mul(hn::Mul(x, x), hn::Set(floats, -std::numbers::log2e_v<float> / 2)));
    const Values tails = hn::Mul(bell, Polynomial(t, 0.F, 0.254829592F, -0.284496736F, 1.421413741F,
                                                  -1.453152027F, 1.061405429F));
    const Values result =
        MulThenAdd(hn::Mul(hn::Abs(x), hn::Set(floats, -0.5F)), tails, hn::ZeroIfNegative(x));
    hn::StoreN(result, floats, &values[i], values.size() - i);
  }
}

// The sum of rows, `stride` apart, each times its weight. `sum` is a multiple of kHeadWidthStep.
void MixRows(std::span<const float> weights, const float* rows, size_t stride,
             std::span<float> sum) {
  const Floats floats;
  const size_t lanes = hn::Lanes(floats);
  for (size_t column = 0; column < sum.size(); column += 4 * lanes) {
    Values a = hn::Zero(floats);
    Values b = a;
    Values c = a;
    Values d = a;
    for (size_t i = 0; i < weights.size(); ++i) {
      const Values weight = hn::Set(floats, weights[i]);
      const float* row = rows + i * stride + column;
      a = MulThenAdd(weight, hn::LoadU(floats, row), a);
      b = MulThenAdd(weight, hn::LoadU(floats, row + lanes), b);
      c = MulThenAdd(weight, hn::LoadU(floats, row + 2 * lanes), c);
      d = MulThenAdd(weight, hn::LoadU(floats, row + 3 * lanes), d);
    }
    hn::StoreU(a, floats, &sum[column]);
    hn::StoreU(b, floats, &sum[column + lanes]);
    hn::StoreU(c, floats, &sum[column + 2 * lanes]);
    hn::StoreU(d, floats, &sum[column + 3 * lanes]);
  }
}

// The numerators of the softmax of `scores` times `scale`. They are a multiple of kHeadWidthStep.
void Exponentiate(std::span<float> scores, float scale) {
  const Floats floats;
  Values peaks = hn::Set(floats, scores[0]);
  for (size_t i = 0; i < scores.size(); i += hn::Lanes(floats))
    peaks = hn::Max(peaks, hn::LoadU(floats, &scores[i]));
  peaks = hn::MaxOfLanes(floats, peaks);
  const Values factor = hn::Set(floats, scale * std::numbers::log2e_v<float>);
  for (size_t i = 0; i < scores.size(); i += hn::Lanes(floats)) {
    const Values below = hn::Sub(hn::LoadU(floats, &scores[i]), peaks);
    hn::StoreU(PowerOfTwo(hn::Mul(below, factor)), floats, &scores[i]);
  }
}

void AttendByHead(std::span<const float> projected, size_t width, size_t heads,
                  std::span<float> out) {
  const size_t tokens = out.size() / width;
  const size_t padded = hwy::RoundUpTo(tokens, kHeadWidthStep);
  const size_t size = width / heads;
  const float scale = 1 / std::sqrt(static_cast<float>(size));
  const std::vector<float> ones(tokens, 1);
  std::vector<float> keys(size * padded);  // A column to a token.
  std::vector<float> values(tokens * size);
  std::vector<float> scores(padded);
  const std::span<const float> shares(scores.data(), tokens);
  for (size_t start = 0; start < width; start += size) {
    const auto part = [&](size_t token, size_t which) {
      return projected.subspan((3 * token + which) * width + start, size);
    };
    for (size_t token = 0; token < tokens; ++token) {
      for (size_t i = 0; const float key : part(token, 1)) keys[i++ * padded + token] = key;
      std::ranges::copy(part(token, 2), &values[token * size]);
    }
    for (size_t token = 0; token < tokens; ++token) {
      MixRows(part(token, 0), keys.data(), padded, scores);
      // The padding must not be the peak.
      std::ranges::fill(std::span(scores).subspan(tokens), scores[0]);
      Exponentiate(scores, scale);
      const std::span<float> mixed = out.subspan(token * width + start, size);
      MixRows(shares, values.data(), size, mixed);
      const float share = 1 / Dot(shares, ones);
      for (float& value : mixed) value *= share;
    }
  }
}

}  // namespace
}  // namespace cineloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cineloom {

HWY_EXPORT(AttendByHead);
HWY_EXPORT(GeluOfAll);

void Attend(std::span<const float> projected, size_t width, size_t heads, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(AttendByHead)(projected, width, heads, out);
}

void Gelu(std::span<float> values) { HWY_DYNAMIC_DISPATCH(GeluOfAll)(values); }

void NormaliseLayer(std::span<float> rows, std::span<const float> scale,
                    std::span<const float> shift, float epsilon) {
  const size_t width = scale.size();
  const std::vector<float> shares(width, 1 / static_cast<float>(width));
  for (size_t at = 0; at < rows.size(); at += width) {
    const std::span<float> row = rows.subspan(at, width);
    const float mean = Dot(row, shares);
    for (float& value : row) value -= mean;
    const float factor = 1 / std::sqrt(Dot(row, row) * shares[0] + epsilon);
    for (size_t i = 0; i < width; ++i) row[i] = row[i] * factor * scale[i] + shift[i];
  }
}

}  // namespace cineloom
#endif
