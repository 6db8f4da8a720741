#pragma once

#include <cstdint>
#include <functional>
#include <span>

namespace cineloom {

// The ranks that share one computation. By default there is only the caller.
struct Team {
  int rank = 0;
  int size = 1;
  // Replaces each value by its sum over the team. Every member calls it equally often, with equally
  // many values. Integers keep the sum exact, and so free of the team's size. Throws Error if
  // another member has failed or stopped.
  std::function<void(std::span<int64_t>)> sum = [](std::span<int64_t> /*values*/) {};
};

}  // namespace cineloom
