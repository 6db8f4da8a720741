#include "compute/nearest.h"

#include <algorithm>

#include "compute/vectors.h"

namespace cineloom {
namespace {

// Every query meets this much of the table while it is in the cache.
constexpr size_t kValuesPerBlock = size_t{1} << 15;

// `best` is a heap with its worst match in front.
void Offer(const Neighbour& match, std::span<Neighbour> best) {
  if (!Beats(match, best.front())) return;
  std::ranges::pop_heap(best, Beats);
  best.back() = match;
  std::ranges::push_heap(best, Beats);
}

}  // namespace

std::vector<Neighbour> Nearest(std::span<const float> queries, std::span<const float> table,
                               int dimensions, int count) {
  if (queries.empty() || count == 0) return {};
  const size_t query_count = queries.size() / dimensions;
  const size_t rows = table.size() / dimensions;
  const size_t rows_per_block = kValuesPerBlock / dimensions + 1;
  std::vector<Neighbour> matches(query_count * count);
  const auto best_of = [&](size_t query) {
    return std::span(matches).subspan(query * count, count);
  };
  for (size_t first = 0; first < rows; first += rows_per_block) {
    for (size_t query = 0; query < query_count; ++query) {
      for (size_t row = first; row < std::min(first + rows_per_block, rows); ++row) {
        const float similarity = Dot(queries.subspan(query * dimensions, dimensions),
                                     table.subspan(row * dimensions, dimensions));
        Offer({static_cast<int>(row), similarity}, best_of(query));
      }
    }
  }
  for (size_t query = 0; query < query_count; ++query)
    std::ranges::sort_heap(best_of(query), Beats);
  return matches;
}

}  // namespace cineloom
