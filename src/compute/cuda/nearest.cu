#include "compute/cuda/nearest.h"

#include <algorithm>

#include "compute/cuda/dot_tile.cuh"

// A batch of queries meets the table a part at a time. One kernel writes their similarities.
// In the next, several blocks share each query's, and each keeps a list of the best that it has
// met. At the end a query's lists are merged.

namespace cineloom::gpu {
namespace {

constexpr int kQueriesPerBatch = 1024;
constexpr int kSimilaritiesPerPart = 1 << 26;
// Enough lists to fill the GPU, unless that leaves too few rows to repay sorting each.
constexpr int kListsPerBatch = 1024;
constexpr int kLeastRowsPerList = 8192;

constexpr int kThreads = 256;

template <bool kAligned>
__global__ void __launch_bounds__(kTileThreads, kTileBlocks)
    SimilarityKernel(Vectors queries, Vectors table, float* similarities) {
  // Neighbouring warps read the same rows, so the table leaves memory only once.
  const unsigned tile = blockIdx.x * kTileWarps + threadIdx.x / kWarpSize;
  const unsigned query_tiles = DivideUp(queries.count, kTileQueries);
  const int first_query = tile % query_tiles * kTileQueries;
  const int first_row = tile / query_tiles * kTileRows;
  if (first_row >= table.count) return;
  const auto dots = DotTile<kAligned>(queries, first_query, table, first_row);
  const int query = first_query + QueryInTile();
  for (int r = 0; r < kTeamRows; ++r) {
    const int row = first_row + FirstRowInTile() + r;
    if (query < queries.count && row < table.count)
      similarities[query * table.count + row] = dots[r];
  }
}

constexpr int kOffersPerThread = 4;
constexpr int kOffersPerStep = kOffersPerThread * kThreads;
constexpr int kPoolSize = kMostMatches + kOffersPerStep;
static_assert((kPoolSize & (kPoolSize - 1)) == 0);

// A bitonic sort, best first, of `size` matches. It pads them to a power of two.
__device__ void SortPool(Neighbour* pool, int size) {
  int padded = 1;
  while (padded < size) padded *= 2;
  for (int i = size + threadIdx.x; i < padded; i += kThreads) pool[i] = {};
  __syncthreads();
  for (int run = 2; run <= padded; run *= 2) {
    for (int gap = run / 2; gap > 0; gap /= 2) {
      for (int pair = threadIdx.x; pair < padded / 2; pair += kThreads) {
        const int low = 2 * pair - (pair & (gap - 1));
        const Neighbour a = pool[low];
        const Neighbour b = pool[low + gap];
        if (Beats(b, a) == ((low & run) == 0)) {
          pool[low] = b;
          pool[low + gap] = a;
        }
      }
      __syncthreads();
    }
  }
}

// The block leaves in `best`, in order, the `count` best of offer(0) to offer(offers - 1) and,
// unless `fresh`, of what it held. Offers that beat the worst kept so far collect in a pool, in any
// order; Beats is a total order, so sorting the pool undoes that.
template <typename Offer>
__device__ void KeepBest(const Offer& offer, int offers, bool fresh, int count, Neighbour* best) {
  __shared__ uint2 storage[kPoolSize];
  __shared__ int filled;
  auto* pool = reinterpret_cast<Neighbour*>(storage);
  for (int i = threadIdx.x; i < count; i += kThreads) pool[i] = fresh ? Neighbour{} : best[i];
  if (threadIdx.x == 0) filled = count;
  __syncthreads();
  for (int first = 0; first < offers; first += kOffersPerStep) {
    const Neighbour worst = pool[count - 1];
    Neighbour matches[kOffersPerThread];
    for (int j = 0; j < kOffersPerThread; ++j) {
      const int i = first + j * kThreads + threadIdx.x;
      matches[j] = i < offers ? offer(i) : Neighbour{};
    }
    int end = 0;
    for (const Neighbour& match : matches) {
      if (!Beats(match, worst)) continue;
      end = atomicAdd(&filled, 1) + 1;
      pool[end - 1] = match;
    }
    const bool crowded = __syncthreads_or(end > kPoolSize - kOffersPerStep) != 0;
    if (crowded || first + kOffersPerStep >= offers) {
      SortPool(pool, filled);
      if (threadIdx.x == 0) filled = count;
      __syncthreads();
    }
  }
  for (int i = threadIdx.x; i < count; i += kThreads) best[i] = pool[i];
}

// A block for each list of each query.
__global__ void SelectKernel(const float* similarities, int first_row, int rows, int count,
                             Neighbour* lists) {
  const int share = DivideUp(rows, gridDim.x);
  const int begin = blockIdx.x * share;
  const float* own = similarities + blockIdx.y * rows + begin;
  KeepBest([&](int i) { return Neighbour{first_row + begin + i, own[i]}; },
           min(share, rows - begin), first_row == 0, count,
           lists + (blockIdx.y * gridDim.x + blockIdx.x) * count);
}

// A block for each query.
__global__ void MergeKernel(const Neighbour* lists, int list_count, int count, Neighbour* matches) {
  const Neighbour* own = lists + blockIdx.x * list_count * count;
  // The heads of all lists come first, so that few of the rest enter the pool.
  KeepBest([&](int i) { return own[i % list_count * count + i / list_count]; }, list_count * count,
           true, count, matches + blockIdx.x * count);
}

Vectors PartOf(const Vectors& all, int first, int most) {
  return {all.values + static_cast<size_t>(first) * all.dimensions,
          std::min(most, all.count - first), all.dimensions};
}

void SearchBatch(const Vectors& queries, const Vectors& table, int count, Neighbour* matches,
                 Stream stream) {
  const int rows_per_part = std::min(table.count, kSimilaritiesPerPart / queries.count);
  const int list_count =
      std::min<int>(DivideUp(rows_per_part, kLeastRowsPerList), kListsPerBatch / queries.count);
  const Array<float> similarities(static_cast<size_t>(queries.count) * rows_per_part, stream);
  const Array<Neighbour> lists(static_cast<size_t>(queries.count) * list_count * count, stream);
  const auto compare =
      AreAligned(queries, table) ? SimilarityKernel<true> : SimilarityKernel<false>;
  for (int first = 0; first < table.count; first += rows_per_part) {
    const Vectors part = PartOf(table, first, rows_per_part);
    const unsigned tiles = DivideUp(queries.count, kTileQueries) * DivideUp(part.count, kTileRows);
    compare<<<DivideUp(tiles, kTileWarps), kTileThreads, 0, stream>>>(queries, part,
                                                                      similarities.data());
    CheckLaunch("compare vectors");
    SelectKernel<<<dim3(list_count, queries.count), kThreads, 0, stream>>>(
        similarities.data(), first, part.count, count, lists.data());
    CheckLaunch("select matches");
  }
  MergeKernel<<<queries.count, kThreads, 0, stream>>>(lists.data(), list_count, count, matches);
  CheckLaunch("merge matches");
}

}  // namespace

void Nearest(std::span<const float> queries, std::span<const float> table, int dimensions,
             int count, std::span<Neighbour> matches, Stream stream) {
  const Vectors all = VectorsIn(queries, dimensions);
  const Vectors rows = VectorsIn(table, dimensions);
  Require(count >= 0 && count <= kMostMatches, "too many matches a query; use the CPU for them");
  Require(matches.size() == static_cast<size_t>(all.count) * count,
          "matches must have exactly the room for their queries");
  if (matches.empty()) return;
  for (int first = 0; first < all.count; first += kQueriesPerBatch) {
    SearchBatch(PartOf(all, first, kQueriesPerBatch), rows, count,
                matches.data() + static_cast<size_t>(first) * count, stream);
  }
}

}  // namespace cineloom::gpu
