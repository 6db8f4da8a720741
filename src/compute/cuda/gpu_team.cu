#include <nccl.h>

#include <array>
#include <bit>
#include <chrono>
#include <thread>
#include <utility>

#include "compute/cuda/gpu_team.h"
#include "compute/cuda/launch.cuh"

namespace cineloom::gpu {
namespace {

// All members are known to be ready, so only a broken link or a death takes so long.
constexpr std::chrono::minutes kPatience{5};

void CheckNcclStatus(ncclResult_t status, const std::string& action) {
  if (status == ncclSuccess) return;
  throw Error(ErrorKind::kSystem, "NCCL: cannot " + action + ": " + ncclGetErrorString(status) +
                                      "; NCCL_DEBUG=WARN says more, and --device cpu does without");
}

}  // namespace

GpuTeam::GpuTeam(const Team& team) : team_(team) {
  ncclUniqueId id{};
  if (team.rank == 0) CheckNcclStatus(ncclGetUniqueId(&id), "start");
  // The others add zeros.
  auto words = std::bit_cast<std::array<int64_t, sizeof id / sizeof(int64_t)>>(id);
  team.sum(words);
  CheckNcclStatus(
      ncclCommInitRank(&communicator_, team.size, std::bit_cast<ncclUniqueId>(words), team.rank),
      "join the GPUs");
}

GpuTeam::~GpuTeam() {
  if (communicator_ != nullptr) ncclCommAbort(communicator_);
}

void GpuTeam::Meet() const {
  int64_t nothing = 0;
  team_.sum({&nothing, 1});
}

void GpuTeam::AllReduce(Reduction reduction, std::span<int64_t> values, Stream stream) {
  Wait(stream);
  Meet();
  CheckNcclStatus(
      ncclAllReduce(values.data(), values.data(), values.size(), ncclInt64,
                    reduction == Reduction::kSum ? ncclSum : ncclMax, communicator_, stream),
      "all-reduce");
  // After a fault of the network the stream would never finish.
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (cudaStreamQuery(stream) == cudaErrorNotReady) {
    ncclResult_t status = ncclSuccess;
    CheckNcclStatus(ncclCommGetAsyncError(communicator_, &status), "all-reduce");
    CheckNcclStatus(status, "all-reduce");
    if (std::chrono::steady_clock::now() > deadline)
      CheckNcclStatus(ncclRemoteError, "all-reduce in time");
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  Wait(stream);
}

void GpuTeam::Leave() {
  Meet();
  CheckNcclStatus(ncclCommDestroy(std::exchange(communicator_, nullptr)), "leave");
}

}  // namespace cineloom::gpu
