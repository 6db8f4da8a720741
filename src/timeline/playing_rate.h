#pragma once

#include "base/time.h"

namespace cineloom {

// A picture that stays for longer than this, as in a slide show or a screen recording, may be cut
// while it is shown.
inline constexpr double kHeldSeconds = 0.25;

// The frames a second at which a film is cut and played: its own, or a multiple if it is so slow
// that every picture is held.
inline Rational PlayingRate(Rational own) {
  constexpr int64_t kLeastRate = 24;
  if (own.Inverse().ToDouble() <= kHeldSeconds) return own;
  return {own.num * ((kLeastRate * own.den + own.num - 1) / own.num), own.den};
}

}  // namespace cineloom
