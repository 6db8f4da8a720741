#pragma once

#include <atomic>

namespace cineloom {

// The threads that were given up and still run. They may hold any lock, so while there are some the
// process must end without destructors.
inline std::atomic<int>& HungThreads() {
  static std::atomic<int> count = 0;
  return count;
}

}  // namespace cineloom
