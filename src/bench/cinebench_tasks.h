#pragma once

#include <string>
#include <vector>

#include "bench/cinebench_films.h"

namespace cineloom {
struct TaskList;
}

namespace cineloom::cinebench {

struct Task {
  std::string id;
  std::string instruction;
  bool feasible = true;
  std::vector<std::string> tags;
  std::vector<ShotUse> reference;
};

// Finds each reference's shots. Throws Error(kUsage) with every fault of the list, and every range
// that the films lack.
std::vector<Task> ResolveTasks(const TaskList& list, const KnownFilms& films);

}  // namespace cineloom::cinebench
