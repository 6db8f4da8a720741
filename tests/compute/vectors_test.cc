#include "compute/vectors.h"

#include <gmock/gmock.h>

#include "compute/arithmetic/dot.h"
#include "every_target.h"
#include "random_data.h"

namespace cineloom {
namespace {

using testing::ElementsAre;
using testing::FloatEq;

TEST(VectorsTest, DotIsAccurateAndHasTheSameBitsEverywhere) {
  for (const size_t size : {0, 1, 15, 16, 17, 192, 511, 1152}) {
    SCOPED_TRACE(size);
    const auto a = RandomFloats(size, 1);
    const auto b = RandomFloats(size, 2);
    double exact = 0;
    for (size_t i = 0; i < size; ++i) exact += static_cast<double>(a[i]) * b[i];
    const float plain = PlainDot(a.data(), b.data(), size);
    EXPECT_NEAR(plain, exact, 1e-5);
    OnEveryTarget([&] { EXPECT_EQ(Dot(a, b), plain); });
  }
}

TEST(VectorsTest, NormalisesAnyLengthButZero) {
  for (const float scale : {1e-30F, 1.0F, 1e30F}) {
    std::vector<float> vector{3 * scale, 0, -4 * scale};
    Normalise(vector);
    EXPECT_THAT(vector, ElementsAre(FloatEq(0.6F), 0, FloatEq(-0.8F)));
  }
  std::vector<float> zero(2);
  Normalise(zero);
  EXPECT_THAT(zero, ElementsAre(0, 0));
}

}  // namespace
}  // namespace cineloom
