#include "pipeline/device_choice.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <vector>

#include "base/environment.h"
#include "compute/gpu.h"
#include "networks/session.h"
#include "text/strings.h"

namespace cineloom {
namespace {

std::string TakeGpu(const Placement& placement) {
  const GpuModule& module = LoadGpuModule();
  const int count = module.CountDevices();
  const int index = placement.local_rank % count;
  CheckCudaProvider(index);
  UseGpu(module, index);
  const std::string& name = GpuInUse()->facts.name;
  if (placement.local_size == 0 || placement.local_size >= count) return name;
  return fmt::format("{} (a rank uses one GPU, so {} ranks a node would use all)", name, count);
}

}  // namespace

ChosenDevice ChooseDevice(DeviceWish wish, const Placement& placement) {
  if (wish == DeviceWish::kCpu) return {"CPU", ""};
  if (wish == DeviceWish::kAuto) {
    if (!IsCudaBuild()) return {"CPU (this is a CPU build)", ""};
    // Not every site hides the GPUs that are other jobs'.
    if (!EnvironmentVariable("SLURM_JOB_ID").empty() &&
        EnvironmentVariable("CUDA_VISIBLE_DEVICES").empty()) {
      return {"CPU (Slurm gave the job no GPU)", ""};
    }
  }
  try {
    return {TakeGpu(placement), ""};
  } catch (const Error& error) {
    if (wish == DeviceWish::kCuda) return {"", error.what()};
    return {fmt::format("CPU ({})", error.what()), ""};
  }
}

std::string DescribeDevices(const std::map<std::string, int>& ranks_by_name) {
  if (ranks_by_name.size() == 1) return ranks_by_name.begin()->first;
  std::vector<std::string> parts;
  parts.reserve(ranks_by_name.size());
  for (const auto& [name, ranks] : ranks_by_name)
    parts.push_back(fmt::format("{} for {}", name, Counted(ranks, "rank")));
  return fmt::to_string(fmt::join(parts, "; "));
}

}  // namespace cineloom
