#pragma once

#include <algorithm>
#include <barrier>
#include <functional>
#include <stdexcept>
#include <thread>
#include <vector>

#include "base/team.h"

namespace cineloom {

// Runs `work` on so many threads, as the members of one team.
inline void RunAsTeam(int size, const std::function<void(const Team&)>& work) {
  std::barrier meeting(size);
  std::vector<std::vector<int64_t>> given(size);
  const auto sum = [&](int rank, std::span<int64_t> values) {
    given[rank].assign(values.begin(), values.end());
    meeting.arrive_and_wait();
    std::ranges::fill(values, 0);
    for (const std::vector<int64_t>& part : given) {
      if (part.size() != values.size()) throw std::logic_error("the members are out of step");
      std::ranges::transform(values, part, values.begin(), std::plus());
    }
    meeting.arrive_and_wait();
  };
  std::vector<std::jthread> threads;
  threads.reserve(size);
  for (int rank = 0; rank < size; ++rank)
    threads.emplace_back(work, Team{rank, size, std::bind_front(sum, rank)});
}

}  // namespace cineloom
