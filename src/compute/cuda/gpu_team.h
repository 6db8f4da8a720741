#pragma once

#include <cstdint>
#include <span>

#include "base/team.h"
#include "compute/cuda/kmeans.h"

struct ncclComm;

namespace cineloom::gpu {

// A team's GPUs, joined by NCCL. Each step begins with a sum of the team's own, which throws if a
// member has failed or stopped, so that none is left waiting in NCCL. `team` must outlive it.
class GpuTeam {
 public:
  explicit GpuTeam(const Team& team);
  GpuTeam(const GpuTeam&) = delete;
  GpuTeam& operator=(const GpuTeam&) = delete;
  // Breaks off, unless it has left.
  ~GpuTeam();

  // In place, of values on the GPU. It waits.
  void AllReduce(Reduction reduction, std::span<int64_t> values, Stream stream);

  // Every member calls it after its last all-reduce.
  void Leave();

 private:
  void Meet() const;

  const Team& team_;
  ncclComm* communicator_ = nullptr;
};

}  // namespace cineloom::gpu
