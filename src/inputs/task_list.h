#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "inputs/cut_range.h"
#include "inputs/faults.h"
#include "inputs/input_node.h"
#include "schema/job.pb.h"

namespace cineloom {

// An instruction with its answer. Only `instruction` ever leaves rank 0.
struct AnsweredTask {
  Instruction instruction;
  bool feasible = true;
  std::vector<CutRange> reference;
  std::vector<std::string> tags;
};

struct TaskList {
  std::vector<AnsweredTask> tasks;
  // Not thrown yet, so that those which only the films can show may be listed with them.
  Faults faults;
};

// Reads any instruction file. Throws Error(kUsage) only if it cannot be read at all.
TaskList ReadTaskFile(const std::filesystem::path& path);

// The same for records of the file `path`.
TaskList TasksFromRecords(const TextFile& file, const std::filesystem::path& path,
                          const std::vector<InputNode>& records);

}  // namespace cineloom
