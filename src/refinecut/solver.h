#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/checkpoint.h"
#include "refinecut/task.h"

namespace cineloom::refinecut {

// Entries that no timeline of the pool's clips passes together.
struct Conflict {
  std::vector<std::string> item_ids;
  std::string reason;
  // Without any one of them, a timeline was found for the rest.
  bool minimal = false;
};

struct Solution {
  // For the task's first timeline.
  SharedJson patch;
  std::optional<Conflict> conflict;
};

Solution Solve(const Task& task, const Checkpoint& checkpoint);

}  // namespace cineloom::refinecut
