#include "compute/kmeans.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "compute/arithmetic/centres.h"
#include "compute/nearest.h"
#include "compute/vectors.h"
#include "random_data.h"
#include "support/thread_team.h"

namespace cineloom {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;
using Floats = std::vector<float>;

constexpr int kDimensions = 5;

Floats RandomDirections(size_t count, unsigned seed) {
  Floats values = RandomFloats(count * kDimensions, seed);
  for (size_t first = 0; first < values.size(); first += kDimensions)
    Normalise(std::span(values).subspan(first, kDimensions));
  return values;
}

TEST(KMeansTest, WeighsPointsAndKeepsTheCentreOfAnEmptyCluster) {
  for (const float unit : {1e-20F, 1.0F, 1e20F}) {
    const Clusters clusters =
        KMeans(Floats{1, 0, 0, 1}, Floats{3 * unit, 4 * unit}, {-1, 0, 0.8F, 0.6F}, 2);
    EXPECT_THAT(clusters.members, ElementsAre(1, 1));
    EXPECT_THAT(clusters.centres, Pointwise(FloatNear(1e-6F), Floats{-1, 0, 0.6F, 0.8F}));
  }
}

TEST(KMeansTest, ATeamFindsTheCentresThatOneMemberWould) {
  const Floats points = RandomDirections(300, 1);
  const Floats weights = RandomFloats(300, 2, 0.1F, 9);
  const Floats alone = KMeans(points, weights, RandomDirections(6, 3), kDimensions).centres;
  const std::array<size_t, 4> ends{0, 7, 7, 300};
  RunAsTeam(3, [&](const Team& team) {
    const size_t first = ends[team.rank];
    const size_t count = ends[team.rank + 1] - first;
    const Clusters shared =
        KMeans(std::span(points).subspan(first * kDimensions, count * kDimensions),
               std::span(weights).subspan(first, count), RandomDirections(6, 3), kDimensions, team,
               kMaxKMeansRounds);
    EXPECT_EQ(shared.centres, alone);
  });
}

TEST(KMeansTest, EndsWithEachCentreAtTheMeanOfThePointsNearestToIt) {
  const Floats points = RandomDirections(300, 1);
  const Floats weights = RandomFloats(300, 2, 0.1F, 9);
  const Clusters clusters = KMeans(points, weights, RandomDirections(6, 3), kDimensions);
  const std::vector<Neighbour> nearest = Nearest(points, clusters.centres, kDimensions, 1);
  Floats means(clusters.centres.size());
  for (size_t point = 0; point < weights.size(); ++point) {
    ASSERT_EQ(clusters.members[point], nearest[point].row);
    for (int i = 0; i < kDimensions; ++i) {
      means[nearest[point].row * kDimensions + i] +=
          weights[point] * points[point * kDimensions + i];
    }
  }
  for (size_t first = 0; first < means.size(); first += kDimensions)
    Normalise(std::span(means).subspan(first, kDimensions));
  EXPECT_THAT(clusters.centres, Pointwise(FloatNear(1e-5F), means));
}

TEST(KMeansTest, GivesTheSameBitsForPointsInAnotherOrder) {
  Floats points = RandomDirections(300, 1);
  Floats weights = RandomFloats(300, 2, 0.1F, 9);
  const Floats start = RandomDirections(6, 3);
  const Clusters first = KMeans(points, weights, start, kDimensions);
  std::ranges::rotate(points, points.begin() + 101 * kDimensions);
  std::ranges::rotate(weights, weights.begin() + 101);
  EXPECT_EQ(KMeans(points, weights, start, kDimensions).centres, first.centres);
}

TEST(KMeansTest, TakesNoPointsNoCentresAndNoWeight) {
  EXPECT_EQ(KMeans({}, {}, {0, 1}, 2), (Clusters{{0, 1}, {}}));
  EXPECT_EQ(KMeans(Floats{1, 0}, Floats{1}, {}, 2), (Clusters{{}, {-1}}));
  EXPECT_EQ(KMeans(Floats{1, 0}, Floats{0}, {0, 1}, 2), (Clusters{{0, 1}, {0}}));
}

TEST(KMeansTest, RefusesNan) { EXPECT_THROW(KMeans(Floats{NAN, 1}, Floats{1}, {0, 1}, 2), Error); }

}  // namespace
}  // namespace cineloom
