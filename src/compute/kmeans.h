#pragma once

#include <functional>
#include <span>
#include <vector>

#include "base/team.h"
#include "compute/nearest.h"

namespace cineloom {

struct Clusters {
  std::vector<float> centres;
  // For each point, the centre with the largest dot product: the first of equals, or -1 if there
  // are no centres.
  std::vector<int> members;

  bool operator==(const Clusters&) const = default;
};

// Spherical k-means, from starting centres of length one, until no point moves or kMaxKMeansRounds
// have passed. Each point has `dimensions` values and one weight. An empty cluster keeps its
// centre. The centres do not depend on the order of the points. Throws if a point is not finite.
Clusters KMeans(std::span<const float> points, std::span<const float> weights,
                std::vector<float> centres, int dimensions);

// The same for at most `rounds` rounds, over the points of a whole team. Every member gives the
// same centres and its own points, which may be none, and gets the centres that one would have
// found from them all. `members` is of its own points.
Clusters KMeans(std::span<const float> points, std::span<const float> weights,
                std::vector<float> centres, int dimensions, const Team& team, int rounds,
                const std::function<decltype(Nearest)>& find_nearest = Nearest);

}  // namespace cineloom
