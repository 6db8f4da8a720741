#include "compute/cuda/kmeans.h"

#include <bit>

#include "compute/arithmetic/centres.h"
#include "compute/arithmetic/neighbour.h"
#include "compute/cuda/dot_tile.cuh"

namespace cineloom::gpu {
namespace {

constexpr int kThreads = 256;

// Sums wrap as two's complement, so unsigned atomics serve for signed values.
__device__ unsigned long long* Unsigned(int64_t* value) {
  return reinterpret_cast<unsigned long long*>(value);
}

// Finds the bits of the largest TermSize, which order as the floats do. A warp takes kWarpSize
// points.
__global__ void LargestKernel(Vectors points, const float* weights, int64_t* largest) {
  const int first = blockIdx.x * kThreads + threadIdx.x / kWarpSize * kWarpSize;
  float size = 0;
  for (int point = first; point < min(first + kWarpSize, points.count); ++point) {
    const float* values = points.values + static_cast<size_t>(point) * points.dimensions;
    for (int i = threadIdx.x % kWarpSize; i < points.dimensions; i += kWarpSize)
      size = std::max(size, TermSize(weights[point], values[i]));
  }
  const unsigned bits = __reduce_max_sync(kWholeWarp, __float_as_uint(size));
  if (threadIdx.x % kWarpSize == 0) atomicMax(Unsigned(largest), bits);
}

// The nearest centre to the thread's QueryInTile.
template <bool kAligned>
__device__ int NearestCentre(const Vectors& points, int first_point, const Vectors& centres) {
  Neighbour best;
  for (int first = 0; first < centres.count; first += kTileRows) {
    const auto dots = DotTile<kAligned>(points, first_point, centres, first);
    for (int r = 0; r < kTeamRows; ++r) {
      const Neighbour match{first + FirstRowInTile() + r, dots[r]};
      if (match.row < centres.count && Beats(match, best)) best = match;
    }
  }
  for (int distance = kTeamSize; distance < kTeamSize * kTeamsAlongRows; distance *= 2) {
    const Neighbour other{__shfl_xor_sync(kWholeWarp, best.row, distance),
                          __shfl_xor_sync(kWholeWarp, best.similarity, distance)};
    if (Beats(other, best)) best = other;
  }
  return best.row;
}

template <bool kAligned>
__global__ void __launch_bounds__(kTileThreads, kTileBlocks)
    AssignKernel(Vectors points, Vectors centres, int* nearest) {
  const int first = (blockIdx.x * kTileWarps + threadIdx.x / kWarpSize) * kTileQueries;
  if (first >= points.count) return;
  const int centre = NearestCentre<kAligned>(points, first, centres);
  const int point = first + QueryInTile();
  if (FirstRowInTile() == 0 && point < points.count) nearest[point] = centre;
}

// Takes the terms of each point that moves from its old cluster's sums to its new one's. A warp
// takes kWarpSize points.
__global__ void TransferKernel(Vectors points, const float* weights, float scale,
                               const int* nearest, int* members, int64_t* sums, int64_t* moves) {
  const int lane = threadIdx.x % kWarpSize;
  const int own = blockIdx.x * kThreads + threadIdx.x;
  const int own_from = own < points.count ? members[own] : -1;
  const int own_to = own < points.count ? nearest[own] : -1;
  if (own_to != own_from) members[own] = own_to;
  unsigned movers = __ballot_sync(kWholeWarp, own_to != own_from);
  if (lane == 0 && movers != 0) atomicAdd(Unsigned(moves), __popc(movers));
  for (; movers != 0; movers &= movers - 1) {
    const int mover = __ffs(movers) - 1;
    const int64_t point = own - lane + mover;
    const int64_t from = __shfl_sync(kWholeWarp, own_from, mover);
    const int64_t to = __shfl_sync(kWholeWarp, own_to, mover);
    for (int i = lane; i < points.dimensions; i += kWarpSize) {
      const int64_t term =
          TermOf(weights[point], points.values[point * points.dimensions + i], scale);
      if (from >= 0) atomicAdd(Unsigned(sums + from * points.dimensions + i), -term);
      if (to >= 0) atomicAdd(Unsigned(sums + to * points.dimensions + i), term);
    }
  }
}

__global__ void MoveKernel(const int64_t* sums, int count, int dimensions, float* centres) {
  const int64_t cluster = blockIdx.x * blockDim.x + threadIdx.x;
  if (cluster < count)
    MoveCentre(sums + cluster * dimensions, dimensions, centres + cluster * dimensions);
}

float FindScale(const Vectors& points, const float* weights, Stream stream,
                const AllReduce& all_reduce) {
  Array<int64_t> largest(1, stream);
  largest.Fill(0);
  if (points.count > 0) {
    LargestKernel<<<DivideUp(points.count, kThreads), kThreads, 0, stream>>>(points, weights,
                                                                             largest.data());
    CheckLaunch("measure points");
  }
  // So a point that is not finite makes every rank throw, and none is left waiting.
  if (all_reduce) all_reduce(Reduction::kMax, largest.span(), stream);
  return TermScale(std::bit_cast<float>(static_cast<uint32_t>(largest.Read()[0])));
}

}  // namespace

int KMeans(std::span<const float> points, std::span<const float> weights, std::span<float> centres,
           int dimensions, std::span<int> members, Stream stream, const AllReduce& all_reduce,
           int rounds) {
  const Vectors own = VectorsIn(points, dimensions);
  const Vectors clusters = VectorsIn(centres, dimensions);
  Require(std::ssize(weights) == own.count && members.size() == weights.size(),
          "k-means needs one weight and one member for each point");
  const float scale = FindScale(own, weights.data(), stream, all_reduce);

  // The last value counts every move so far, so that one all-reduce a round is enough.
  Array<int64_t> own_sums(centres.size() + 1, stream);
  const Array<int64_t> sums(own_sums.size(), stream);
  const Array<int> nearest(members.size(), stream);
  own_sums.Fill(0);
  FillBytes(members.data(), 0xFF, members.size_bytes(), stream);
  const auto assign = AreAligned(own, clusters) ? AssignKernel<true> : AssignKernel<false>;
  int64_t moves = 0;
  for (int round = 0;; ++round) {
    if (own.count > 0) {
      assign<<<DivideUp(own.count, kTileWarps * kTileQueries), kTileThreads, 0, stream>>>(
          own, clusters, nearest.data());
      CheckLaunch("assign points");
      TransferKernel<<<DivideUp(own.count, kThreads), kThreads, 0, stream>>>(
          own, weights.data(), scale, nearest.data(), members.data(), own_sums.data(),
          own_sums.data() + centres.size());
      CheckLaunch("sum points");
    }
    CopyBytes(sums.data(), own_sums.data(), sums.span().size_bytes(), stream);
    if (all_reduce) all_reduce(Reduction::kSum, sums.span(), stream);
    const int64_t earlier_moves = moves;
    CopyBytes(&moves, sums.data() + centres.size(), sizeof moves, stream);
    Wait(stream);
    if (moves == earlier_moves || round == rounds) return round;
    MoveKernel<<<DivideUp(clusters.count, kWarpSize), kWarpSize, 0, stream>>>(
        sums.data(), clusters.count, dimensions, centres.data());
    CheckLaunch("move centres");
  }
}

}  // namespace cineloom::gpu
