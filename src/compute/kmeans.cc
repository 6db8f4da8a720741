#include "compute/kmeans.h"

#include <algorithm>

#include "compute/arithmetic/centres.h"
#include "compute/nearest.h"

namespace cineloom {

Clusters KMeans(std::span<const float> points, std::span<const float> weights,
                std::vector<float> centres, int dimensions) {
  float largest = 0;
  for (size_t point = 0; point < weights.size(); ++point) {
    for (const float coordinate : points.subspan(point * dimensions, dimensions))
      largest = std::max(largest, TermSize(weights[point], coordinate));
  }
  const float scale = TermScale(largest);

  // The sums are exact, so only the points that move need to be added and taken away.
  std::vector<int64_t> sums(centres.size());
  const auto add = [&](size_t point, int cluster, int sign) {
    if (cluster < 0) return;
    for (size_t i = 0; i < static_cast<size_t>(dimensions); ++i) {
      sums[static_cast<size_t>(cluster) * dimensions + i] +=
          sign * TermOf(weights[point], points[point * dimensions + i], scale);
    }
  };
  std::vector<int> members(weights.size(), -1);
  for (int round = 0;; ++round) {
    const std::vector<Neighbour> nearest = Nearest(points, centres, dimensions, 1);
    bool moved = false;
    for (size_t point = 0; point < members.size(); ++point) {
      if (nearest[point].row == members[point]) continue;
      add(point, members[point], -1);
      members[point] = nearest[point].row;
      add(point, members[point], 1);
      moved = true;
    }
    if (!moved || round == kMaxKMeansRounds) break;
    for (size_t first = 0; first < centres.size(); first += dimensions)
      MoveCentre(&sums[first], dimensions, &centres[first]);
  }
  return {std::move(centres), std::move(members)};
}

}  // namespace cineloom
