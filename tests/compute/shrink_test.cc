#include "compute/shrink.h"

#include <gtest/gtest.h>

#include <vector>

#include "every_target.h"

namespace cineloom {
namespace {

TEST(ShrinkTest, GivesEachCellItsOwnMeanAtAnySize) {
  constexpr int kColumns = 5;
  constexpr int kRows = 3;
  std::vector<uint8_t> expected;
  for (uint8_t value = 254; std::ssize(expected) < kColumns * kRows; value -= 17)
    expected.push_back(value);

  for (const int side : {2, 6, 14, 26, 300}) {
    SCOPED_TRACE(side);
    const int stride = kColumns * side + 7;
    std::vector<uint8_t> pixels(static_cast<size_t>(stride) * kRows * side);
    for (int y = 0; y < kRows * side; ++y) {
      for (int x = 0; x < kColumns * side; ++x) {
        pixels[y * stride + x] =
            static_cast<uint8_t>(expected[y / side * kColumns + x / side] + (x % 2 == 0 ? 1 : -1));
      }
    }
    OnEveryTarget([&] {
      std::vector<uint8_t> cells(expected.size());
      Shrink({pixels.data(), stride, kColumns * side, kRows * side}, kColumns, cells);
      EXPECT_EQ(cells, expected);
    });
  }
}

TEST(ShrinkTest, RepeatsThePixelsOfATinyPicture) {
  const std::vector<uint8_t> pixels{10, 20};
  std::vector<uint8_t> cells(8);
  Shrink({pixels.data(), 2, 2, 1}, 4, cells);
  EXPECT_EQ(cells, (std::vector<uint8_t>{10, 10, 20, 20, 10, 10, 20, 20}));
}

}  // namespace
}  // namespace cineloom
