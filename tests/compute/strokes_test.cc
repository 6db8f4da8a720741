#include "compute/strokes.h"

#include <gtest/gtest.h>

#include <vector>

#include "every_target.h"

namespace cineloom {
namespace {

TEST(StrokesTest, AgesThinBrightLinesAndNothingElse) {
  constexpr int kWidth = 101;
  constexpr int kHeight = 13;
  std::vector<uint8_t> row(kWidth, 20);
  // A stroke, a dim one, a wide patch, and a stroke past the last whole vector.
  row[10] = row[11] = row[93] = 230;
  row[20] = 130;
  std::fill_n(row.begin() + 40, 30, 230);
  const Plane picture{row.data(), 0, kWidth, kHeight};

  OnEveryTarget([&] {
    std::vector<uint8_t> ages(size_t{kWidth} * kHeight);
    std::vector<uint8_t> expected = ages;
    const std::span middle = std::span(ages).subspan(size_t{6} * kWidth);
    middle[11] = kOldestStroke;
    middle[30] = 9;
    AgeStrokes(picture, ages);
    AgeStrokes(picture, ages);
    expected[6 * kWidth + 10] = expected[6 * kWidth + 93] = 2;
    expected[6 * kWidth + 11] = kOldestStroke;
    EXPECT_EQ(ages, expected);

    middle[20] = 5;
    AgeStrokes(picture, ages);
    EXPECT_EQ(middle[20], 6) << "too dim to start, but not to stay";
  });
}

}  // namespace
}  // namespace cineloom
