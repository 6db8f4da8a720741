#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>

#include "base/error.h"
#include "base/time.h"
#include "support/dice.h"

namespace cineloom {
namespace {

constexpr int kTimeRounds = 20000;

Rational SomeBase(Dice& dice) {
  constexpr auto kUsual = std::to_array<Rational>(
      {{1, 1}, {1, 25}, {1001, 24000}, {1001, 30000}, {1, 1000}, {1, 44100}, {1, 90000}});
  return dice.OneIn(2) ? dice.Pick(kUsual) : Rational{dice.OfAnySize(10), dice.OfAnySize(20)};
}

Time SomeTime(Dice& dice) {
  const int64_t sign = dice.Between(-1, 1);
  return {sign * dice.OfAnySize(32), SomeBase(dice)};
}

std::string Conversion(const Time& time, Rational to) {
  return fmt::format("{} * {}/{} in {}/{}", time.ticks, time.base.num, time.base.den, to.num,
                     to.den);
}

// The roundings are checked against their definitions, without dividing.
TEST(TimePropertyTest, EachRoundingGivesTheTickThatItPromises) {
  Dice dice;
  for (int round = 0; round < kTimeRounds; ++round) {
    const Time time = SomeTime(dice);
    const Rational to = SomeBase(dice);
    const __int128_t exact = __int128_t{time.ticks} * time.base.num * to.den;
    const __int128_t tick = __int128_t{to.num} * time.base.den;
    const __int128_t down = time.In(to, Rounding::kDown) * tick - exact;
    const __int128_t up = time.In(to, Rounding::kUp) * tick - exact;
    const __int128_t nearest = time.In(to) * tick - exact;
    ASSERT_TRUE(-tick < down && down <= 0) << Conversion(time, to);
    ASSERT_TRUE(0 <= up && up < tick) << Conversion(time, to);
    ASSERT_TRUE(-tick < 2 * nearest && 2 * nearest <= tick) << Conversion(time, to);
  }
}

TEST(TimePropertyTest, AFinerClockLosesNothing) {
  Dice dice;
  for (int round = 0; round < kTimeRounds; ++round) {
    const Time time = SomeTime(dice);
    const Rational other = SomeBase(dice);
    if (other.num * time.base.den > time.base.num * other.den) continue;
    ASSERT_EQ((Time{time.In(other), other}.In(time.base)), time.ticks) << Conversion(time, other);
    ASSERT_EQ((Time{time.In(other, Rounding::kUp), other}.In(time.base, Rounding::kDown)),
              time.ticks)
        << Conversion(time, other);
  }
}

TEST(TimePropertyTest, HugeTimesAreExactOrRefused) {
  Dice dice;
  int refused = 0;
  for (int round = 0; round < kTimeRounds / 10; ++round) {
    const int64_t sign = dice.OneIn(2) ? 1 : -1;
    const Time time{sign * dice.OfAnySize(62), {dice.OfAnySize(62), 1}};
    const Rational to{1, dice.OfAnySize(30)};
    int64_t exact = 0;
    if (__builtin_mul_overflow(__int128_t{time.ticks} * time.base.num, to.den, &exact)) {
      ++refused;
      ASSERT_THROW(time.In(to), Error) << Conversion(time, to);
    } else {
      ASSERT_EQ(time.In(to), exact) << Conversion(time, to);
    }
  }
  EXPECT_GT(refused, 100);
  EXPECT_LT(refused, kTimeRounds / 10 - 100);
}

}  // namespace
}  // namespace cineloom
