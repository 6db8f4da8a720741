#include "compute/cell_kernels.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <vector>

#include "every_target.h"
#include "random_data.h"

namespace cineloom {
namespace {

TEST(CellKernelsTest, MatchPlainLoopsAtAnyLength) {
  for (const size_t size : {0, 1, 15, 16, 63, 64, 65, 128, 1343, 1344}) {
    SCOPED_TRACE(size);
    const auto a = RandomBytes(size, 1);
    const auto b = RandomBytes(size, 2);
    const auto c = RandomBytes(size, 3);
    const auto d = RandomBytes(size, 4);
    int differences = 0;
    int deviations = 0;
    int dot = 0;
    for (size_t i = 0; i < size; ++i) {
      differences += std::abs(a[i] - b[i]);
      deviations += std::abs(a[i] - 200);
      dot += (a[i] - b[i]) * (c[i] - d[i]);
    }
    OnEveryTarget([&] {
      EXPECT_EQ(SumOfDifferences(a, b), differences);
      EXPECT_EQ(SumOfDeviations(a, 200), deviations);
      EXPECT_EQ(DotOfDifferences(a, b, c, d), dot);
    });
  }
}

TEST(CellKernelsTest, DotHoldsTheLargestInput) {
  const std::vector<uint8_t> black(32768, 0);
  const std::vector<uint8_t> white(32768, 255);
  OnEveryTarget([&] {
    EXPECT_EQ(DotOfDifferences(white, black, white, black), 32768 * 255 * 255);
    EXPECT_EQ(DotOfDifferences(white, black, black, white), -32768 * 255 * 255);
  });
}

}  // namespace
}  // namespace cineloom
