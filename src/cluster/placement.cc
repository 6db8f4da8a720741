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
#include <vector>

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

// This process's cgroup and those above it, under either version. Each may set a limit.
std::vector<std::filesystem::path> CgroupFolders(const std::string& controller) {
  const std::filesystem::path root = "/sys/fs/cgroup";
  std::vector<std::filesystem::path> folders;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const size_t slash = line.find('/');
    std::string controllers = line.substr(0, slash);
    std::ranges::replace(controllers, ':', ',');
    const bool unified = line.starts_with("0::");
    if (!unified && controllers.find("," + controller + ",") == std::string::npos) continue;
    std::filesystem::path group = line.substr(slash + 1);
    for (bool top = false; !top; group = group.parent_path()) {
      top = !group.has_relative_path();
      folders.push_back((unified ? root : root / controller) / group);
    }
  }
  return folders;
}

// INT_MAX if there is no quota.
int QuotaCores() {
  int64_t least = INT_MAX;
  for (const std::filesystem::path& folder : CgroupFolders("cpu")) {
    int64_t quota = 0;
    int64_t period = 0;
    if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
      std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
      std::ifstream(folder / "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0) least = std::min(least, (quota + period - 1) / period);
  }
  return static_cast<int>(least);
}

int64_t CgroupMemory() {
  int64_t least = INT64_MAX;
  for (const std::filesystem::path& folder : CgroupFolders("memory")) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
      if (int64_t limit = 0; std::ifstream(folder / file) >> limit) least = std::min(least, limit);
    }
  }
  return least;
}

// For all ranks of this node. Not every site binds a job to the cores that it was given.
int GrantedCores() {
  return std::min(QuotaCores(), NumberFrom("SLURM_CPUS_ON_NODE").value_or(INT_MAX));
}

bool IsTaskOfSrun(const Placement& placement) {
  return secure_getenv("SLURM_STEP_NUM_TASKS") != nullptr && placement.size > 1 &&
         secure_getenv("OMPI_COMM_WORLD_SIZE") == nullptr;
}

}  // namespace

Placement FindPlacement() {
  if (const auto size = NumberFrom("OMPI_COMM_WORLD_SIZE")) {
    return {true, NumberFrom("OMPI_COMM_WORLD_RANK").value_or(0), *size,
            NumberFrom("OMPI_COMM_WORLD_LOCAL_SIZE").value_or(0),
            NumberFrom("OMPI_COMM_WORLD_LOCAL_RANK").value_or(0)};
  }
  if (const auto size = NumberFrom("PMI_SIZE")) {
    return {true, NumberFrom("PMI_RANK").value_or(0), *size,
            NumberFrom("MPI_LOCALNRANKS").value_or(0),
            NumberFrom("MPI_LOCALRANKID").value_or(NumberFrom("SLURM_LOCALID").value_or(0))};
  }
  // Only srun's tasks have this one; a batch script's own shell does not.
  if (const auto size = NumberFrom("SLURM_STEP_NUM_TASKS")) {
    return {true, NumberFrom("SLURM_PROCID").value_or(0), *size,
            NumberFrom("SLURM_STEP_NUM_NODES") == 1 ? *size : 0,
            NumberFrom("SLURM_LOCALID").value_or(0)};
  }
  return {};
}

int DefaultThreads(const Placement& placement) {
  // A launcher may have bound this rank to some of the cores that it has itself.
  const int shared = std::min(placement.launched ? CoresOf(getppid()) : CoresOf(0), GrantedCores());
  int threads = placement.local_size > 0 ? shared / placement.local_size : 1;
  if (IsTaskOfSrun(placement)) threads = NumberFrom("SLURM_CPUS_PER_TASK").value_or(1);
  return std::max(std::min(threads, CoresOf(0)), 1);
}

int AllowedThreads(const Placement& placement) {
  const bool limited = GrantedCores() < INT_MAX || CoresOf(0) < sysconf(_SC_NPROCESSORS_ONLN);
  const bool share_is_known = placement.local_size > 0 || IsTaskOfSrun(placement);
  return limited && share_is_known ? DefaultThreads(placement) : kMostThreads;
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
