#pragma once

#include <cstdint>
#include <string>

namespace cineloom {

// Both parts are positive.
struct Rational {
  int64_t num = 1;
  int64_t den = 1;

  Rational Inverse() const { return {den, num}; }
  double ToDouble() const { return static_cast<double>(num) / static_cast<double>(den); }
  bool operator==(const Rational&) const = default;
};

inline constexpr Rational kMilliseconds{1, 1000};

enum class Rounding { kNearest, kDown, kUp };

// An exact instant or length: `ticks` times `base` seconds.
struct Time {
  int64_t ticks = 0;
  Rational base;

  // The same time in ticks of `other`. Halves round up. Throws if it does not fit in 64 bits.
  int64_t In(Rational other, Rounding rounding = Rounding::kNearest) const;

  // For display only.
  double Seconds() const {
    return static_cast<double>(ticks) * static_cast<double>(base.num) /
           static_cast<double>(base.den);
  }

  // Equal in ticks and base, not merely the same instant.
  bool operator==(const Time&) const = default;
};

// "1:02:03.500", or "2:03.500" under an hour.
std::string FormatClock(double seconds);

// "42 s", "3 min 20 s" or "2 h 05 min".
std::string FormatDuration(double seconds);

}  // namespace cineloom
