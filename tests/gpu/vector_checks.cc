#include <algorithm>
#include <barrier>
#include <cmath>
#include <numeric>

#include "../compute/random_data.h"
#include "checks.h"
#include "compute/arithmetic/dot.h"
#include "compute/cuda/nearest.h"
#include "compute/kmeans.h"
#include "compute/nearest.h"
#include "compute/vectors.h"

namespace cineloom {

// Stands in for the Highway version, which has the same bits, so that the product's own Nearest and
// KMeans link without Highway.
float Dot(std::span<const float> a, std::span<const float> b) {
  return PlainDot(a.data(), b.data(), a.size());
}

namespace gpu {
namespace {

using Floats = std::vector<float>;

Floats RandomDirections(size_t count, int dimensions, unsigned seed) {
  Floats values = RandomFloats(count * dimensions, seed);
  for (size_t first = 0; first < values.size(); first += dimensions) {
    const std::span<float> vector(&values[first], dimensions);
    const float length = std::sqrt(Dot(vector, vector));
    for (float& value : vector) value /= length;
  }
  return values;
}

// The first `skipped` values of `table` are left out, which moves it off its alignment.
void CompareNearest(const Floats& queries, const Floats& table, int dimensions, int count,
                    Stream stream, Tally& tally, size_t skipped = 0) {
  const std::vector<Neighbour> expected =
      cineloom::Nearest(queries, std::span(table).subspan(skipped), dimensions, count);
  Array<Neighbour> matches(expected.size(), stream);
  matches.Fill(kPoison);
  Nearest(Array<float>(queries, stream).span(), Array<float>(table, stream).span().subspan(skipped),
          dimensions, count, matches.span(), stream);
  tally.ExpectSameBits(matches.Read(), expected,
                       "the top " + std::to_string(count) + " of " +
                           std::to_string(table.size() / dimensions) + " rows of " +
                           std::to_string(dimensions) + " for " +
                           std::to_string(queries.size() / dimensions) + " queries");
}

struct Problem {
  Problem(size_t point_count, size_t centre_count, int size)
      : dimensions(size),
        points(RandomDirections(point_count, size, 1)),
        weights(RandomFloats(point_count, 2, 0, 9)),
        centres(RandomDirections(centre_count, size, 3)) {}

  // For the points from `begin` up to `end`.
  Clusters SolveOnGpu(size_t begin, size_t end, Stream stream, const AllReduce& all_reduce) const {
    const Array<float> own_points({points.data() + begin * dimensions, (end - begin) * dimensions},
                                  stream);
    const Array<float> own_weights({weights.data() + begin, end - begin}, stream);
    const Array<float> moved(centres, stream);
    Array<int> members(end - begin, stream);
    members.Fill(kPoison);
    KMeans(own_points.span(), own_weights.span(), moved.span(), dimensions, members.span(), stream,
           all_reduce);
    return {moved.Read(), members.Read()};
  }

  int dimensions;
  Floats points;
  Floats weights;
  Floats centres;
};

void CompareKMeans(const Problem& problem, const std::vector<Rank>& ranks, Tally& tally) {
  // Shares grow with the rank, and the first of three or more is empty.
  const auto start = [&](size_t rank) -> size_t {
    if (ranks.size() > 2 && rank == 1) return 0;
    return problem.weights.size() * rank * rank / (ranks.size() * ranks.size());
  };
  std::vector<Clusters> found(ranks.size());
  OnEveryRank(ranks.size(), [&](size_t rank) {
    UseDevice(ranks[rank].device);
    found[rank] = problem.SolveOnGpu(start(rank), start(rank + 1), MakeStream().get(),
                                     ranks[rank].all_reduce);
  });
  const Clusters expected =
      cineloom::KMeans(problem.points, problem.weights, problem.centres, problem.dimensions);
  const std::string name = " of " + std::to_string(problem.weights.size()) + " points of " +
                           std::to_string(problem.dimensions) + " on " +
                           std::to_string(ranks.size()) + " ranks";
  std::vector<int> members;
  for (const Clusters& clusters : found) {
    tally.ExpectSameBits(clusters.centres, expected.centres, "a centre" + name);
    members.insert(members.end(), clusters.members.begin(), clusters.members.end());
  }
  tally.ExpectSameBits(members, expected.members, "a member" + name);
}

// An all-reduce through the host's memory, for ranks that share a GPU, which NCCL does not allow.
class HostReducer {
 public:
  explicit HostReducer(int ranks) : parts_(ranks), barrier_(ranks) {}

  std::vector<Rank> Ranks() {
    std::vector<Rank> ranks(parts_.size());
    for (size_t rank = 0; rank < ranks.size(); ++rank)
      ranks[rank].all_reduce = std::bind_front(&HostReducer::Reduce, this, rank);
    return ranks;
  }

 private:
  void Reduce(size_t rank, Reduction reduction, std::span<int64_t> values, Stream stream) {
    parts_[rank].resize(values.size());
    CopyBytes(parts_[rank].data(), values.data(), values.size_bytes(), stream);
    Wait(stream);
    barrier_.arrive_and_wait();
    std::vector<int64_t> all = parts_[0];
    for (size_t other = 1; other < parts_.size(); ++other) {
      for (size_t i = 0; i < all.size(); ++i) {
        const int64_t value = parts_[other][i];
        all[i] = reduction == Reduction::kSum ? all[i] + value : std::max(all[i], value);
      }
    }
    barrier_.arrive_and_wait();
    CopyBytes(values.data(), all.data(), values.size_bytes(), stream);
    Wait(stream);
  }

  std::vector<std::vector<int64_t>> parts_;
  std::barrier<> barrier_;
};

}  // namespace

void CheckNearest(Stream stream, Tally& tally) {
  const auto compare = [&](size_t queries, size_t rows, int dimensions, int count) {
    CompareNearest(RandomFloats(queries * dimensions, 1), RandomFloats(rows * dimensions, 2),
                   dimensions, count, stream, tally);
  };
  for (const int dimensions : {1, 3, 4, 15, 16, 20, 37, 384, 1152}) {
    for (const int count : {1, 10, kMostMatches}) compare(11, 1001, dimensions, count);
  }
  for (const size_t rows : {0, 1, 17, 1024, 1025, 8193, 100'003}) {
    for (const int count : {1, 33, 1000}) compare(3, rows, 24, count);
  }
  compare(0, 5, 4, 3);
  compare(5, 5, 4, 0);
  // Several batches of queries, and several parts of the table, for one list and for several.
  compare(1030, 66'000, 4, 5);
  compare(200, 335'546, 4, 40);
  CompareNearest(RandomFloats(32, 1), RandomFloats(1601, 2), 16, 9, stream, tally, 1);

  // Rising and falling similarities, which pass every threshold or none; then ties and holes.
  Floats table(50'000);
  std::iota(table.begin(), table.end(), -100.0F);
  for (const int count : {1, 100, kMostMatches})
    CompareNearest({1, -1, 0}, table, 1, count, stream, tally);
  for (float& value : table) value = std::fmod(value, 7.0F);
  table[3] = NAN;
  table[9000] = INFINITY;
  for (const int count : {1, 100, kMostMatches})
    CompareNearest({1, -1, 0, NAN}, table, 1, count, stream, tally);

  tally.ExpectRefusal([&] { Nearest({}, {}, 4, kMostMatches + 1, {}, stream); }, "a large count");
  tally.ExpectRefusal([&] { Nearest({}, {}, 0, 1, {}, stream); }, "a vector of no dimensions");
}

void CheckKMeansOverRanks(const std::vector<Rank>& ranks, Tally& tally) {
  Problem problem(5003, 37, 20);
  // Only the last rank sees the point that sets the scale.
  problem.weights.back() = 5000;
  CompareKMeans(problem, ranks, tally);
}

void CheckKMeans(Stream stream, Tally& tally) {
  const std::vector<Rank> alone(1);
  // The last is still moving when the rounds run out.
  for (const Problem& problem :
       {Problem(0, 3, 4), Problem(9, 0, 4), Problem(1, 1, 1), Problem(5, 40, 3),
        Problem(1001, 17, 37), Problem(700, 33, 384), Problem(30'001, 50, 8)}) {
    CompareKMeans(problem, alone, tally);
  }
  Problem problem(300, 20, 16);
  std::copy_n(problem.centres.begin(), 16, problem.centres.end() - 16);
  for (const float weight : {0.0F, 1e-35F, 1e30F}) {
    std::ranges::fill(problem.weights, weight);
    CompareKMeans(problem, alone, tally);
  }
  for (const int ranks : {2, 3, 8}) CheckKMeansOverRanks(HostReducer(ranks).Ranks(), tally);

  problem.points[999] = NAN;
  tally.ExpectRefusal([&] { problem.SolveOnGpu(0, 300, stream, {}); }, "a point of NaN");
}

void TimeVectors(Stream stream) {
  constexpr size_t kRows = 1'000'000;
  constexpr int kDimensions = 384;
  constexpr double kOperationsPerVector = 2.0 * kRows * kDimensions;
  const Array<float> table(RandomDirections(kRows, kDimensions, 1), stream);
  const Array<float> others(RandomDirections(1024, kDimensions, 2), stream);
  for (const auto& shape : {std::pair<size_t, int>{1, 100}, {256, 100}}) {
    const size_t queries = shape.first;
    const int count = shape.second;
    const Array<Neighbour> matches(queries * count, stream);
    const double seconds = MedianSeconds(stream, 21, [&] {
      Nearest(others.span().first(queries * kDimensions), table.span(), kDimensions, count,
              matches.span(), stream);
    });
    PrintTime("top " + std::to_string(count) +
                  " of a million rows of 384, queries: " + std::to_string(queries),
              seconds, static_cast<double>(queries) * kOperationsPerVector / seconds / 1e9,
              "GFLOP/s");
  }

  const Array<float> weights(RandomFloats(kRows, 3, 1, 9), stream);
  const Array<float> centres(others.size(), stream);
  const Array<int> members(kRows, stream);
  int passes = 0;
  const double seconds = MedianSeconds(stream, 3, [&] {
    CopyBytes(centres.data(), others.data(), others.span().size_bytes(), stream);
    passes = 1 + KMeans(table.span(), weights.span(), centres.span(), kDimensions, members.span(),
                        stream);
  });
  PrintTime("k-means of those rows, 1024 centres, each of " + std::to_string(passes) + " passes",
            seconds / passes, passes * 1024 * kOperationsPerVector / seconds / 1e9, "GFLOP/s");
}

}  // namespace gpu
}  // namespace cineloom
