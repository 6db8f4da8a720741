#include "compute/kmeans.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "compute/arithmetic/centres.h"

namespace cineloom {
namespace {

// Sizes are not negative, so their bits are in the same order as they.
float LargestOfTeam(float size, const Team& team) {
  std::vector<int64_t> sizes(team.size);
  sizes[team.rank] = std::bit_cast<int32_t>(size);
  team.sum(sizes);
  return std::bit_cast<float>(static_cast<int32_t>(std::ranges::max(sizes)));
}

}  // namespace

Clusters KMeans(std::span<const float> points, std::span<const float> weights,
                std::vector<float> centres, int dimensions) {
  return KMeans(points, weights, std::move(centres), dimensions, Team(), kMaxKMeansRounds);
}

Clusters KMeans(std::span<const float> points, std::span<const float> weights,
                std::vector<float> centres, int dimensions, const Team& team, int rounds,
                const std::function<decltype(Nearest)>& find_nearest) {
  float largest = 0;
  for (size_t point = 0; point < weights.size(); ++point) {
    for (const float coordinate : points.subspan(point * dimensions, dimensions))
      largest = std::max(largest, TermSize(weights[point], coordinate));
  }
  const float scale = TermScale(LargestOfTeam(largest, team));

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
    const std::vector<Neighbour> nearest = find_nearest(points, centres, dimensions, 1);
    int64_t moved = 0;
    for (size_t point = 0; point < members.size(); ++point) {
      if (nearest[point].row == members[point]) continue;
      add(point, members[point], -1);
      members[point] = nearest[point].row;
      add(point, members[point], 1);
      ++moved;
    }
    if (round == rounds) break;
    std::vector<int64_t> totals = sums;
    totals.push_back(moved);
    team.sum(totals);
    if (totals.back() == 0) break;
    for (size_t first = 0; first < centres.size(); first += dimensions)
      MoveCentre(&totals[first], dimensions, &centres[first]);
  }
  return {std::move(centres), std::move(members)};
}

}  // namespace cineloom
