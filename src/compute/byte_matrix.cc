#include "compute/byte_matrix.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "compute/byte_matrix.cc"
#include <hwy/foreach_target.h>  // Must precede highway.h.
#include <hwy/highway.h>

#ifndef CINELOOM_BYTE_MATRIX_ONCE
#define CINELOOM_BYTE_MATRIX_ONCE
namespace cineloom {
namespace {

constexpr size_t kPanelWidth = 16;
// Their sums, with a panel's weights, fill AVX2's registers.
constexpr size_t kTileRows = 4;

using TileSums = std::array<int32_t, kTileRows * kPanelWidth>;

struct Product {
  size_t inputs;
  size_t outputs;
  const int8_t* panels;
  const float* steps;
  const float* bias;
  const int16_t* rows;
  std::span<const float> row_steps;
  float* out;
};

}  // namespace
}  // namespace cineloom
#endif

HWY_BEFORE_NAMESPACE();
namespace cineloom::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Scales `values` to whole numbers of at most `limit`, and returns what 1 then stands for.
float RoundRow(std::span<const float> values, float limit, int16_t* rounded) {
  const hn::ScalableTag<float> floats;
  const hn::Rebind<int16_t, decltype(floats)> words;
  const size_t lanes = hn::Lanes(floats);
  const size_t whole = values.size() - values.size() % lanes;
  const auto rest = hn::LoadN(floats, values.data() + whole, values.size() - whole);
  auto peaks = hn::Abs(rest);
  for (size_t i = 0; i < whole; i += lanes)
    peaks = hn::Max(peaks, hn::Abs(hn::LoadU(floats, &values[i])));
  const float peak = std::max(hn::ReduceMax(floats, peaks), 1e-20F);
  const auto scale = hn::Set(floats, limit / peak);
  const auto round = [&](auto some) HWY_ATTR {
    return hn::DemoteTo(words, hn::NearestInt(hn::Mul(some, scale)));
  };
  for (size_t i = 0; i < whole; i += lanes)
    hn::StoreU(round(hn::LoadU(floats, &values[i])), words, rounded + i);
  hn::StoreN(round(rest), words, rounded + whole, values.size() - whole);
  return peak / limit;
}

#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE || HWY_TARGET_IS_SVE
template <size_t kRows>
void SumTile(const int8_t* panel, const int16_t* rows, size_t inputs, TileSums& sums) {
  sums.fill(0);
  for (size_t at = 0; at < kRows * kPanelWidth; ++at) {
    const int16_t* row = rows + at / kPanelWidth * inputs;
    const int8_t* weights = panel + at % kPanelWidth * 2;
    for (size_t i = 0; i < inputs; i += 2)
      sums[at] += row[i] * weights[i * kPanelWidth] + row[i + 1] * weights[i * kPanelWidth + 1];
  }
}
#else
// Products of 16 bits, as AVX2's products of bytes saturate.
template <size_t kRows>
void SumTile(const int8_t* panel, const int16_t* rows, size_t inputs, TileSums& sums) {
  const hn::CappedTag<int32_t, kPanelWidth / 2> totals;
  const hn::Repartition<int16_t, decltype(totals)> words;
  const hn::Rebind<int8_t, decltype(words)> bytes;
  const size_t lanes = hn::Lanes(totals);
  // Narrow vectors take several passes.
  for (size_t column = 0; column < kPanelWidth; column += 2 * lanes) {
    std::array<hn::Vec<decltype(totals)>, kRows> left;
    std::array<hn::Vec<decltype(totals)>, kRows> right;
    HWY_UNROLL(4)
    for (size_t row = 0; row < kRows; ++row) left[row] = right[row] = hn::Zero(totals);
    for (size_t i = 0; i < inputs; i += 2) {
      const int8_t* weights = panel + i * kPanelWidth + 2 * column;
      const auto first = hn::PromoteTo(words, hn::LoadU(bytes, weights));
      const auto second = hn::PromoteTo(words, hn::LoadU(bytes, weights + 2 * lanes));
      HWY_UNROLL(4)
      for (size_t row = 0; row < kRows; ++row) {
        int32_t two = 0;
        std::memcpy(&two, rows + row * inputs + i, sizeof two);
        const auto pair = hn::BitCast(words, hn::Set(totals, two));
        left[row] = hn::Add(left[row], hn::WidenMulPairwiseAdd(totals, pair, first));
        right[row] = hn::Add(right[row], hn::WidenMulPairwiseAdd(totals, pair, second));
      }
    }
    HWY_UNROLL(4)
    for (size_t row = 0; row < kRows; ++row) {
      hn::StoreU(left[row], totals, &sums[row * kPanelWidth + column]);
      hn::StoreU(right[row], totals, &sums[row * kPanelWidth + column + lanes]);
    }
  }
}
#endif

void StoreRow(const Product& product, size_t row, size_t column, const int32_t* sums) {
  const hn::CappedTag<float, kPanelWidth> floats;
  const hn::RebindToSigned<decltype(floats)> totals;
  const auto row_step = hn::Set(floats, product.row_steps[row]);
  const size_t end = std::min(column + kPanelWidth, product.outputs);
  for (size_t at = column; at < end; at += hn::Lanes(floats)) {
    const auto sum = hn::ConvertTo(floats, hn::LoadU(totals, sums + (at - column)));
    const auto step = hn::Mul(row_step, hn::LoadU(floats, product.steps + at));
    hn::StoreN(hn::Add(hn::Mul(sum, step), hn::LoadU(floats, product.bias + at)), floats,
               product.out + row * product.outputs + at, end - at);
  }
}

// A panel stays in the nearest cache while all the rows pass it.
void MultiplyPanels(const Product& product) {
  constexpr std::array kTiles{SumTile<1>, SumTile<2>, SumTile<3>, SumTile<kTileRows>};
  const size_t rows = product.row_steps.size();
  TileSums sums;
  for (size_t column = 0; column < product.outputs; column += kPanelWidth) {
    for (size_t first = 0; first < rows; first += kTileRows) {
      const size_t count = std::min(kTileRows, rows - first);
      kTiles[count - 1](product.panels + column * product.inputs,
                        product.rows + first * product.inputs, product.inputs, sums);
      for (size_t row = 0; row < count; ++row)
        StoreRow(product, first + row, column, &sums[row * kPanelWidth]);
    }
  }
}

}  // namespace
}  // namespace cineloom::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cineloom {

HWY_EXPORT(RoundRow);
HWY_EXPORT(MultiplyPanels);

ByteMatrix::ByteMatrix(std::span<const float> weights, std::vector<float> bias)
    : inputs_(weights.size() / bias.size()), outputs_(bias.size()), bias_(std::move(bias)) {
  bias_.resize(hwy::RoundUpTo(outputs_, kPanelWidth));
  steps_.resize(bias_.size());
  panels_.resize(bias_.size() * inputs_);
  std::vector<int16_t> row(inputs_);
  for (size_t output = 0; output < outputs_; ++output) {
    steps_[output] = HWY_DYNAMIC_DISPATCH(RoundRow)(weights.subspan(output * inputs_, inputs_),
                                                    INT8_MAX, row.data());
    const size_t column = output % kPanelWidth;
    int8_t* pair = &panels_[(output - column) * inputs_ + 2 * column];
    for (size_t i = 0; i < inputs_; i += 2) {
      pair[i * kPanelWidth] = static_cast<int8_t>(row[i]);
      pair[i * kPanelWidth + 1] = static_cast<int8_t>(row[i + 1]);
    }
  }
}

void ByteMatrix::Apply(std::span<const float> in, std::vector<float>& out) const {
  // No sum can overflow.
  const auto limit =
      static_cast<float>(std::min<size_t>(INT16_MAX, INT32_MAX / INT8_MAX / inputs_));
  std::vector<int16_t> rows(in.size());
  std::vector<float> row_steps(in.size() / inputs_);
  for (size_t at = 0; float& step : row_steps) {
    step = HWY_DYNAMIC_DISPATCH(RoundRow)(in.subspan(at, inputs_), limit, &rows[at]);
    at += inputs_;
  }
  out.resize(row_steps.size() * outputs_);
  HWY_DYNAMIC_DISPATCH(MultiplyPanels)
  ({inputs_, outputs_, panels_.data(), steps_.data(), bias_.data(), rows.data(), row_steps,
    out.data()});
}

}  // namespace cineloom
#endif
