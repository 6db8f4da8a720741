#include "compute/cell_kernels.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <random>
#include <vector>

#include "every_target.h"

namespace cineloom {
namespace {

std::vector<uint8_t> RandomCells(size_t size, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<uint8_t> cells(size);
  for (uint8_t& cell : cells) cell = static_cast<uint8_t>(random());
  return cells;
}

TEST(CellKernelsTest, MatchPlainLoopsAtAnyLength) {
  for (const size_t size : {0, 1, 15, 16, 63, 64, 65, 128, 1343, 1344}) {
    SCOPED_TRACE(size);
    const auto a = RandomCells(size, 1);
    const auto b = RandomCells(size, 2);
    const auto c = RandomCells(size, 3);
    const auto d = RandomCells(size, 4);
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
