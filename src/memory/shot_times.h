#pragma once

#include <algorithm>
#include <cstdint>

#include "schema/memory.pb.h"

namespace cineloom {

inline int ShotAt(const Memory& memory, int64_t ticks) {
  const auto after = std::ranges::upper_bound(memory.shots(), ticks, {}, &Shot::start_ticks);
  return std::max(0, static_cast<int>(after - memory.shots().begin()) - 1);
}

// 0 or less if they are apart. Both have start_ticks and end_ticks.
template <typename A, typename B>
int64_t SharedTicks(const A& a, const B& b) {
  return std::min(a.end_ticks(), b.end_ticks()) - std::max(a.start_ticks(), b.start_ticks());
}

}  // namespace cineloom
