#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "bench/judging_json.h"

// The files that `score refinecut` reads. Both readers throw Error(kUsage), with every fault.

namespace cineloom::refinecut {

using judging::Json;

struct ListedTask {
  std::string id;
  // Safe as a file's name, and unique.
  std::string name;
  Json json;
};

std::vector<ListedTask> ReadTasks(const std::filesystem::path& path);

// For each task's id, an array of its patches in order. A text among them is still to be parsed.
std::map<std::string, Json> ReadPatches(const std::filesystem::path& path);

}  // namespace cineloom::refinecut
