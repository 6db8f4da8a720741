#include "compute/transformer.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "compute/byte_matrix.h"
#include "compute/every_target.h"

namespace cineloom {
namespace {

std::vector<float> BellValues(size_t count, float deviation) {
  std::mt19937 random(count);
  std::normal_distribution<float> bell(0, deviation);
  std::vector<float> values(count);
  for (float& value : values) value = bell(random);
  return values;
}

template <typename Make>
void ExpectEverywhere(const std::vector<float>& expected, float tolerance, const Make& make) {
  const std::vector<float> best = make();
  EXPECT_THAT(best, testing::Pointwise(testing::FloatNear(tolerance), expected));
  OnEveryTarget([&] { EXPECT_EQ(make(), best); });
}

std::vector<float> Linear(const std::vector<float>& weights, const std::vector<float>& bias,
                          const std::vector<float>& in) {
  std::vector<float> out;
  ByteMatrix(weights, bias).Apply(in, out);
  return out;
}

TEST(ByteMatrixTest, IsNearTheProductInFloats) {
  constexpr size_t kInputs = 38;
  const std::vector<float> bias = BellValues(21, 1);
  const std::vector<float> weights = BellValues(bias.size() * kInputs, 0.1F);
  for (size_t rows = 0; rows < 10; ++rows) {
    const std::vector<float> in = BellValues(rows * kInputs, 1);
    std::vector<float> expected;
    for (auto row = in.begin(); row != in.end(); row += kInputs) {
      for (size_t i = 0; i < bias.size(); ++i)
        expected.push_back(std::inner_product(row, row + kInputs, &weights[i * kInputs], bias[i]));
    }
    ExpectEverywhere(expected, 0.02F, [&] { return Linear(weights, bias, in); });
  }
}

TEST(ByteMatrixTest, NeitherTheLargestSumNorZerosDoHarm) {
  const std::vector<float> ones(3072, 1);
  const std::vector<float> zeros(3072);
  ExpectEverywhere({3072}, 0.01F, [&] { return Linear(ones, {0}, ones); });
  ExpectEverywhere({5}, 0, [&] { return Linear(zeros, {5}, zeros); });
}

TEST(TransformerTest, GeluIsThatOfTheErrorFunction) {
  std::vector<float> values = BellValues(1003, 3);
  values.insert(values.end(), {0, 1e6, -1e6});
  std::vector<float> expected = values;
  for (float& x : expected) x *= std::erfc(-x / std::numbers::sqrt2_v<float>) / 2;
  ExpectEverywhere(expected, 2e-6F, [&] {
    std::vector<float> result = values;
    Gelu(result);
    return result;
  });
}

TEST(TransformerTest, AttentionIsASoftmaxOfScaledDots) {
  constexpr size_t kState = 64;
  constexpr size_t kSize = 32;
  for (const size_t tokens : {1, 5, 32, 41}) {
    const std::vector<float> projected = BellValues(tokens * 3 * kState, 2);
    std::vector<float> expected;
    for (size_t at = 0; at < tokens * kState; ++at) {
      const size_t head = at % kState / kSize * kSize;
      const float* query = &projected[at / kState * 3 * kState + head];
      double sum = 0;
      double total = 0;
      for (size_t key = kState; key < projected.size(); key += 3 * kState) {
        const double dot = std::inner_product(query, query + kSize, &projected[key + head], 0.0);
        const double share = std::exp(dot / std::sqrt(kSize));
        sum += share * projected[key + kState + at % kState];
        total += share;
      }
      expected.push_back(static_cast<float>(sum / total));
    }
    ExpectEverywhere(expected, 1e-4F, [&] {
      std::vector<float> out(tokens * kState);
      Attend(projected, kState, kState / kSize, out);
      return out;
    });
  }
}

}  // namespace
}  // namespace cineloom
