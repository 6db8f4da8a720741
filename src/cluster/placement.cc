#include "cluster/placement.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <string_view>

namespace cineloom {
namespace {

std::optional<int> NumberFrom(const char* variable) {
  const char* value = secure_getenv(variable);
  if (value == nullptr) return std::nullopt;
  const std::string_view text = value;
  int number = 0;
  if (std::from_chars(text.begin(), text.end(), number).ec != std::errc{}) return std::nullopt;
  return number;
}

int CoresOf(pid_t process) {
  cpu_set_t cores;
  if (sched_getaffinity(process, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
}

// A container's limit, under either version of cgroups.
int QuotaCores() {
  int64_t quota = 0;
  int64_t period = 0;
  if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)) {
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") >> quota;
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? static_cast<int>((quota + period - 1) / period) : INT_MAX;
}

}  // namespace

Placement FindPlacement() {
  if (const auto size = NumberFrom("OMPI_COMM_WORLD_SIZE")) {
    return {true, NumberFrom("OMPI_COMM_WORLD_RANK").value_or(0), *size,
            NumberFrom("OMPI_COMM_WORLD_LOCAL_SIZE").value_or(0)};
  }
  if (const auto size = NumberFrom("PMI_SIZE")) {
    return {true, NumberFrom("PMI_RANK").value_or(0), *size,
            NumberFrom("MPI_LOCALNRANKS").value_or(0)};
  }
  // Only srun's tasks have this one; a batch script's own shell does not.
  if (const auto size = NumberFrom("SLURM_STEP_NUM_TASKS")) {
    return {true, NumberFrom("SLURM_PROCID").value_or(0), *size,
            NumberFrom("SLURM_STEP_NUM_NODES") == 1 ? *size : 0};
  }
  return {};
}

int DefaultThreads(const Placement& placement) {
  // A launcher may have bound this rank to some of the cores that it has itself.
  const int shared = std::min(placement.launched ? CoresOf(getppid()) : INT_MAX, QuotaCores());
  int threads = placement.local_size > 0 ? shared / placement.local_size : 1;
  if (secure_getenv("SLURM_STEP_NUM_TASKS") != nullptr && placement.size > 1 &&
      secure_getenv("OMPI_COMM_WORLD_SIZE") == nullptr) {
    threads = NumberFrom("SLURM_CPUS_PER_TASK").value_or(1);
  }
  return std::max(std::min(threads, CoresOf(0)), 1);
}

}  // namespace cineloom
