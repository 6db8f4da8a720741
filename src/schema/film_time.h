#pragma once

#include <cstdint>

#include "base/time.h"
#include "schema/memory.pb.h"

namespace cineloom {

// The length of one of the film's ticks.
inline Rational TickOf(const Film& film) { return {1, film.ticks_per_second()}; }

inline double SecondsOf(const Film& film, int64_t ticks) {
  return Time{ticks, TickOf(film)}.Seconds();
}

}  // namespace cineloom
