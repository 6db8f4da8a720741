#include "compute/shrink.h"

#include <gtest/gtest.h>

#include <vector>

#include "every_target.h"
#include "plain_shrink.h"
#include "test_picture.h"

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

TEST(ShrinkTest, MatchesThePlainArithmetic) {
  for (const auto& [width, height] : {std::pair{1, 1}, {47, 29}, {333, 1001}, {1280, 534}}) {
    const TestPicture picture(width, height, false, 8, 1);
    std::vector<uint8_t> expected(size_t{48} * 28);
    PlainShrink(picture.View().planes.luma, 1, 48, expected);
    OnEveryTarget([&] {
      std::vector<uint8_t> cells(expected.size());
      Shrink(picture.View().planes.luma, 48, cells);
      EXPECT_EQ(cells, expected);
    });
  }
}

TEST(ShrinkTest, LimitsRangeToTheStandardLevels) {
  std::vector<uint8_t> luma{0, 128, 255};
  std::vector<uint8_t> chroma = luma;
  LimitRange(luma, kLumaSteps);
  LimitRange(chroma, kChromaSteps);
  EXPECT_EQ(luma, (std::vector<uint8_t>{16, 126, 235}));
  EXPECT_EQ(chroma, (std::vector<uint8_t>{16, 128, 240}));
}

}  // namespace
}  // namespace cineloom
