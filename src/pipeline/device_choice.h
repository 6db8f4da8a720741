#pragma once

#include <map>
#include <string>

#include "cluster/placement.h"

namespace cineloom {

enum class DeviceWish { kAuto, kCpu, kCuda };

struct ChosenDevice {
  // For people: a GPU's name, or the CPU and why.
  std::string name;
  // Why the wish cannot be met; empty if it is.
  std::string fault;
};

// Gives this rank the GPU of its local rank, if it wishes one and may have it. Call it before other
// threads start.
ChosenDevice ChooseDevice(DeviceWish wish, const Placement& placement);

// One line from the number of ranks that have each.
std::string DescribeDevices(const std::map<std::string, int>& ranks_by_name);

}  // namespace cineloom
