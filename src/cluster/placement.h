#pragma once

#include <cstdint>
#include <string>

namespace cineloom {

// The most that --threads may ask for.
inline constexpr int kMostThreads = 1024;

// Where a launcher (mpirun or srun) says that this process stands. Reading it needs no MPI.
struct Placement {
  bool launched = false;
  int rank = 0;
  int size = 1;
  // The ranks on this node; 0 when the launcher does not say.
  int local_size = 1;
  int local_rank = 0;
};

Placement FindPlacement();

// This rank's fair part of the cores that its node, its cgroup and Slurm allow.
int DefaultThreads(const Placement& placement);

// The same where Slurm, a cgroup or a binding sets a limit; kMostThreads on a machine of one's own.
int AllowedThreads(const Placement& placement);

// This rank's fair part of the memory, in bytes.
int64_t MemoryShare(const Placement& placement);

std::string HostName();

// Equal for two processes under the same running kernel.
std::string KernelIdentity();

// Equal for two processes that have the same kernel, files and network.
std::string NodeIdentity();

}  // namespace cineloom
