#include "base/time.h"

#include <gmock/gmock.h>

#include <limits>

#include "support/test_files.h"

namespace cineloom {
namespace {

TEST(TimeTest, NtscFramesStayExactOverDays) {
  const Time ten_million_frames{10'000'000, {1001, 24000}};
  EXPECT_EQ(ten_million_frames.In({1, 48000}), int64_t{20'020'000'000});
}

TEST(TimeTest, RoundsAsAskedOnBothSidesOfZero) {
  EXPECT_EQ((Time{1500, kMilliseconds}.In({1, 1})), 2);
  EXPECT_EQ((Time{1499, kMilliseconds}.In({1, 1})), 1);
  EXPECT_EQ((Time{-1500, kMilliseconds}.In({1, 1})), -1);
  EXPECT_EQ((Time{-1, kMilliseconds}.In({1, 1}, Rounding::kDown)), -1);
  EXPECT_EQ((Time{1, kMilliseconds}.In({1, 1}, Rounding::kUp)), 1);
  EXPECT_EQ((Time{2000, kMilliseconds}.In({1, 1}, Rounding::kUp)), 2);
}

TEST(TimeTest, OverflowIsAnError) {
  const Time huge{std::numeric_limits<int64_t>::max(), {1, 1}};
  EXPECT_THAT(ErrorFrom([&] { huge.In(kMilliseconds); }), testing::HasSubstr("out of range"));
}

TEST(TimeTest, Formats) {
  EXPECT_EQ(FormatClock(59.9996), "1:00.000");
  EXPECT_EQ(FormatClock(3723.5), "1:02:03.500");
  EXPECT_EQ(FormatDuration(41.6), "42 s");
  EXPECT_EQ(FormatDuration(200), "3 min 20 s");
  EXPECT_EQ(FormatDuration(7500), "2 h 05 min");
}

}  // namespace
}  // namespace cineloom
