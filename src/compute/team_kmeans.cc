#include "compute/team_kmeans.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "compute/gpu.h"

namespace cineloom {
namespace {

// NCCL refuses two ranks on one GPU.
bool EachHasOwnGpu(const Team& team) {
  std::vector<int64_t> identities(team.size);
  if (const ChosenGpu* gpu = GpuInUse()) identities[team.rank] = gpu->facts.identity;
  team.sum(identities);
  std::ranges::sort(identities);
  return std::ranges::count(identities, 0) == 0 &&
         std::ranges::adjacent_find(identities) == identities.end();
}

}  // namespace

Clusters KMeansOnAnyDevice(std::span<const float> points, std::span<const float> weights,
                           std::vector<float> centres, int dimensions, const Team& team,
                           int rounds) {
  GpuStream* gpu = StreamOfThread();
  const bool by_nccl = EachHasOwnGpu(team);
  if (gpu == nullptr) return KMeans(points, weights, std::move(centres), dimensions, team, rounds);
  if (by_nccl) return gpu->KMeans(points, weights, std::move(centres), dimensions, team, rounds);
  return KMeans(points, weights, std::move(centres), dimensions, team, rounds,
                std::bind_front(&GpuStream::Nearest, gpu));
}

}  // namespace cineloom
