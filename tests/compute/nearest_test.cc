#include "compute/nearest.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "compute/arithmetic/dot.h"
#include "random_data.h"

namespace cineloom {
namespace {

TEST(NearestTest, MatchesSortingEveryRow) {
  constexpr int kLength = 70;
  constexpr int kRows = 1001;
  const auto queries = RandomFloats(size_t{3} * kLength, 1);
  const auto table = RandomFloats(size_t{kRows} * kLength, 2);
  for (const int count : {1, 7, kRows}) {
    std::vector<Neighbour> expected;
    for (size_t first = 0; first < queries.size(); first += kLength) {
      std::vector<Neighbour> all(kRows);
      for (int row = 0; row < kRows; ++row)
        all[row] = {row, PlainDot(&queries[first], &table[row * kLength], kLength)};
      std::ranges::stable_sort(all, std::greater(), &Neighbour::similarity);
      expected.insert(expected.end(), all.begin(), all.begin() + count);
    }
    EXPECT_EQ(Nearest(queries, table, kLength, count), expected) << count;
  }
}

TEST(NearestTest, PutsEarlierEqualsFirstAndLeavesOutNan) {
  const std::vector<float> query{1};
  const std::vector<float> table{-1, 2, NAN, 2};
  EXPECT_EQ(Nearest(query, table, 1, 1), (std::vector<Neighbour>{{1, 2}}));
  EXPECT_EQ(Nearest(query, table, 1, 5), (std::vector<Neighbour>{{1, 2}, {3, 2}, {0, -1}, {}, {}}));
  EXPECT_EQ(Nearest(query, {}, 1, 1), std::vector<Neighbour>(1));
  EXPECT_TRUE(Nearest(query, table, 1, 0).empty());
}

}  // namespace
}  // namespace cineloom
