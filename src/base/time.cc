#include "base/time.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.h"

namespace cineloom {
namespace {

using Wide = __int128_t;

Wide FloorDivide(Wide dividend, Wide divisor) {
  return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

[[noreturn]] void ThrowOutOfRange(const Time& time) {
  throw Error(ErrorKind::kBadInput,
              fmt::format("a time of {:g} s is out of range", time.Seconds()));
}

}  // namespace

int64_t Time::In(Rational other, Rounding rounding) const {
  const Wide divisor = Wide{base.den} * other.num;
  Wide dividend = 0;
  if (divisor <= 0 || __builtin_mul_overflow(Wide{ticks} * base.num, Wide{other.den}, &dividend)) {
    ThrowOutOfRange(*this);
  }
  Wide result = FloorDivide(dividend, divisor);
  const Wide remainder = dividend - result * divisor;
  if ((rounding == Rounding::kUp && remainder > 0) ||
      (rounding == Rounding::kNearest && remainder >= divisor - remainder)) {
    ++result;
  }
  if (result < std::numeric_limits<int64_t>::min() ||
      result > std::numeric_limits<int64_t>::max()) {
    ThrowOutOfRange(*this);
  }
  return static_cast<int64_t>(result);
}

std::string FormatClock(double seconds) {
  const int64_t ms = std::llround(std::max(seconds, 0.0) * 1000);
  const int64_t minutes = ms / 60'000;
  const std::string rest = fmt::format("{:02}.{:03}", ms / 1000 % 60, ms % 1000);
  if (minutes < 60) return fmt::format("{}:{}", minutes, rest);
  return fmt::format("{}:{:02}:{}", minutes / 60, minutes % 60, rest);
}

std::string FormatDuration(double seconds) {
  const int64_t whole = std::llround(std::max(seconds, 0.0));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

}  // namespace cineloom
