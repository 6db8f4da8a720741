#include "cluster/placement.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <cstdlib>
#include <filesystem>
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

// The tightest limit of this process's cgroup and those above it, under either version.
int64_t CgroupMemory() {
  int64_t least = INT64_MAX;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    std::filesystem::path group = line.substr(line.find('/') + 1);
    for (bool top = false; !top; group = group.parent_path()) {
      top = !group.has_relative_path();
      int64_t limit = 0;
      if (std::ifstream(root / group / (unified ? "memory.max" : "memory.limit_in_bytes")) >> limit)
        least = std::min(least, limit);
    }
  }
  return least;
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

int64_t MemoryShare(const Placement& placement) {
  const int64_t installed = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  const int nodes = NumberFrom("SLURM_STEP_NUM_NODES").value_or(1);
  const int ranks =
      placement.local_size > 0 ? placement.local_size : placement.size / std::max(nodes, 1);
  return std::min(installed, CgroupMemory()) / std::max(ranks, 1);
}

std::string HostName() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string KernelIdentity() {
  std::string identity;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> identity;
  return identity.empty() ? HostName() : identity;
}

std::string NodeIdentity() {
  std::string identity = KernelIdentity();
  std::error_code ignored;
  for (const char* space : {"/proc/self/ns/mnt", "/proc/self/ns/net"})
    identity += std::filesystem::read_symlink(space, ignored).native();
  return identity + HostName();
}

}  // namespace cineloom
