#pragma once

#include "compute/kmeans.h"

namespace cineloom {

// KMeans on the best that the team has, with the same bits on any. If every member has a GPU of its
// own, all of it runs there and NCCL sums. Otherwise the team sums, and a member with a GPU finds
// the nearest centres on that.
Clusters KMeansOnAnyDevice(std::span<const float> points, std::span<const float> weights,
                           std::vector<float> centres, int dimensions, const Team& team,
                           int rounds);

}  // namespace cineloom
