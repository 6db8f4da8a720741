#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "compute/arithmetic/dot.h"
#include "compute/cuda/launch.cuh"

// Dot products with PlainDot's bits, which rules out the matrix units and cuBLAS. A warp takes a
// tile of queries by rows. Four neighbouring threads make a team: each holds four of the kDotLanes
// running sums, for every pair in the team's part of the tile.

namespace cineloom::gpu {

// Vectors on the GPU, one after another.
struct Vectors {
  const float* values;
  int count;
  int dimensions;
};

inline Vectors VectorsIn(std::span<const float> values, int dimensions) {
  Require(dimensions > 0 && values.size() % dimensions == 0, "vectors must be whole");
  Require(values.size() / dimensions <= 1 << 30, "at most 2^30 vectors fit one call");
  return {values.data(), static_cast<int>(values.size() / dimensions), dimensions};
}

// Whether every vector of both can be read 16 bytes at a time.
inline bool AreAligned(const Vectors& a, const Vectors& b) {
  return (reinterpret_cast<uintptr_t>(a.values) | reinterpret_cast<uintptr_t>(b.values) |
          a.dimensions * sizeof(float)) %
             sizeof(float4) ==
         0;
}

inline constexpr int kTeamSize = 4;
static_assert(kTeamSize * 4 == kDotLanes);
inline constexpr int kTeamRows = 4;
inline constexpr int kTeamsAlongRows = 4;
inline constexpr int kTileQueries = kWarpSize / kTeamsAlongRows;
inline constexpr int kTileRows = kTeamsAlongRows * kTeamRows;
// The blocks of a kernel that calls DotTile, and how many of them share a multiprocessor.
inline constexpr int kTileWarps = 4;
inline constexpr int kTileThreads = kTileWarps * kWarpSize;
inline constexpr int kTileBlocks = 3;
inline constexpr unsigned kWholeWarp = 0xFFFFFFFF;

// The thread's results are for this query of the tile, and for kTeamRows rows from this one.
__device__ inline int QueryInTile() {
  return threadIdx.x % kWarpSize / (kTeamSize * kTeamsAlongRows) * kTeamSize +
         threadIdx.x % kTeamSize;
}
__device__ inline int FirstRowInTile() {
  return threadIdx.x / kTeamSize % kTeamsAlongRows * kTeamRows;
}

// Values past `end` read as zero, which leaves a running sum as it is.
template <bool kAligned>
__device__ float4 LoadFour(const float* vector, int i, int end) {
  if (kAligned) return __ldg(reinterpret_cast<const float4*>(vector + i));
  const auto at = [&](int j) { return j < end ? __ldg(vector + j) : 0; };
  return {at(i), at(i + 1), at(i + 2), at(i + 3)};
}

// Two threads `distance` apart each hold a part of two sums. The lower gets the whole of the first,
// and the upper that of the second.
__device__ inline float4 AddAcross(float4 first, float4 second, int distance) {
  const bool upper = (threadIdx.x & distance) != 0;
  const auto add = [&](float a, float b) {
    return (upper ? b : a) + __shfl_xor_sync(kWholeWarp, upper ? a : b, distance);
  };
  return {add(first.x, second.x), add(first.y, second.y), add(first.z, second.z),
          add(first.w, second.w)};
}

// The whole warp calls it. A tile that overhangs repeats the last query or row.
template <bool kAligned>
__device__ std::array<float, kTeamRows> DotTile(const Vectors& queries, int first_query,
                                                const Vectors& table, int first_row) {
  const auto vector = [](const Vectors& vectors, int index) {
    return vectors.values + static_cast<size_t>(min(index, vectors.count - 1)) * vectors.dimensions;
  };
  const int member = threadIdx.x % kTeamSize;
  const float* query_values[kTeamSize];
  const float* row_values[kTeamRows];
  for (int q = 0; q < kTeamSize; ++q)
    query_values[q] = vector(queries, first_query + QueryInTile() - member + q);
  for (int r = 0; r < kTeamRows; ++r)
    row_values[r] = vector(table, first_row + FirstRowInTile() + r);

  struct Step {
    float4 queries[kTeamSize];
    float4 rows[kTeamRows];
  };
  const auto load = [&](int i, Step& step) {
    if (i >= table.dimensions) return;
    for (int q = 0; q < kTeamSize; ++q)
      step.queries[q] = LoadFour<kAligned>(query_values[q], i, table.dimensions);
    for (int r = 0; r < kTeamRows; ++r)
      step.rows[r] = LoadFour<kAligned>(row_values[r], i, table.dimensions);
  };
  float4 sums[kTeamSize][kTeamRows] = {};
  const auto add = [&](int i, const Step& step) {
    if (i >= table.dimensions) return;
    for (int r = 0; r < kTeamRows; ++r) {
      for (int q = 0; q < kTeamSize; ++q) {
        sums[q][r].x += step.queries[q].x * step.rows[r].x;
        sums[q][r].y += step.queries[q].y * step.rows[r].y;
        sums[q][r].z += step.queries[q].z * step.rows[r].z;
        sums[q][r].w += step.queries[q].w * step.rows[r].w;
      }
    }
  };
  // Few warps fit beside so many sums, so each hides its own waits: it loads a step ahead.
  Step even{};
  Step odd{};
  load(member * 4, even);
#pragma unroll 1
  for (int i = member * 4; i < table.dimensions; i += 2 * kDotLanes) {
    load(i + kDotLanes, odd);
    add(i, even);
    load(i + 2 * kDotLanes, even);
    add(i + kDotLanes, odd);
  }

  // FoldLanes, with its first two steps between threads.
  std::array<float, kTeamRows> dots;
#pragma unroll
  for (int r = 0; r < kTeamRows; ++r) {
    const float4 four =
        AddAcross(AddAcross(sums[0][r], sums[2][r], 2), AddAcross(sums[1][r], sums[3][r], 2), 1);
    dots[r] = (four.x + four.z) + (four.y + four.w);
  }
  return dots;
}

}  // namespace cineloom::gpu
