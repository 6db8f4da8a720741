#include "search/centres.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "compute/team_kmeans.h"
#include "compute/vectors.h"
#include "search/teamwork.h"

namespace cineloom::search {
namespace {

constexpr int64_t kMostCentres = 4096;
constexpr int64_t kPointsPerCentre = 48;
constexpr int kTrainingRounds = 10;

// Of `chosen` that are spread evenly over `all`, which one `index` is; -1 if it is none.
int64_t PlaceAmongChosen(int64_t index, int64_t chosen, int64_t all) {
  const int64_t place = index * chosen / all;
  return (index + 1) * chosen / all > place ? place : -1;
}

// One member's part of the sample.
struct TrainingSample {
  std::vector<float> points;
  // Those of the points that centres start from, by the centre's number.
  std::map<size_t, std::vector<float>> seeds;
};

// A seed that nobody has, as its film's index has gone meanwhile, is all zeros.
std::vector<float> ShareSeeds(const TrainingSample& sample, size_t count, const Team& team) {
  std::vector<int64_t> lengths(team.size);
  if (!sample.seeds.empty()) lengths[team.rank] = std::ssize(sample.seeds.begin()->second);
  team.sum(lengths);
  const size_t dimensions = std::ranges::max(lengths);
  std::vector<float> seeds(count * dimensions);
  std::vector<bool> owned(count);
  for (const auto& [centre, point] : sample.seeds) {
    std::ranges::copy(point, &seeds[centre * dimensions]);
    owned[centre] = true;
  }
  Exchange(std::span(seeds), team, [&](size_t value) { return owned[value / dimensions]; });
  return seeds;
}

}  // namespace

VectorTable TrainCentres(std::span<const int64_t> counts,
                         const std::function<VectorTable(size_t)>& vectors_of, const Team& team,
                         const Checkpoint& checkpoint) {
  constexpr double kSamplingShare = 0.2;
  const int64_t all = std::accumulate(counts.begin(), counts.end(), int64_t{0});
  if (all == 0) return {};
  const int64_t count = std::min({all, kMostCentres, static_cast<int64_t>(2 * std::sqrt(all))});
  const int64_t sampled = std::min(all, kPointsPerCentre * count);

  TrainingSample sample;
  int64_t first = 0;
  for (size_t film = 0; film < counts.size(); first += counts[film++]) {
    if (!IsMine(film, team) || counts[film] == 0) continue;
    checkpoint(kSamplingShare * static_cast<double>(first) / static_cast<double>(all));
    const VectorTable vectors = vectors_of(film);
    for (int64_t row = 0; row < std::min(counts[film], std::ssize(vectors.keys)); ++row) {
      const int64_t place = PlaceAmongChosen(first + row, sampled, all);
      if (place < 0) continue;
      std::vector<float> point = vectors.Embedding(row);
      Normalise(point);
      sample.points.insert(sample.points.end(), point.begin(), point.end());
      if (const int64_t centre = PlaceAmongChosen(place, count, sampled); centre >= 0)
        sample.seeds[centre] = std::move(point);
    }
  }
  std::vector<float> seeds = ShareSeeds(sample, count, team);
  const size_t dimensions = seeds.size() / count;
  if (dimensions == 0) return {};

  // Each round ends in a sum, and two sums come before the rounds.
  int sums = -1;
  const Team watched{team.rank, team.size, [&](std::span<int64_t> values) {
                       checkpoint(kSamplingShare + (1 - kSamplingShare) *
                                                       std::clamp(sums++, 0, kTrainingRounds) /
                                                       kTrainingRounds);
                       team.sum(values);
                     }};
  const std::vector<float> weights(sample.points.size() / dimensions, 1);
  const Clusters clusters =
      KMeansOnAnyDevice(sample.points, weights, std::move(seeds), static_cast<int>(dimensions),
                        watched, kTrainingRounds);
  VectorTable centres;
  for (size_t centre = 0; centre < static_cast<size_t>(count); ++centre)
    centres.Add(centre, std::span(clusters.centres).subspan(centre * dimensions, dimensions));
  return centres;
}

}  // namespace cineloom::search
