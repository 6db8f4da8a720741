#pragma once

#include <span>
#include <vector>

#include "compute/arithmetic/neighbour.h"

namespace cineloom {

// For each query in turn, the `count` rows of `table` with the largest Dot, best first. Where rows
// run out, the rest are Neighbour{}. Queries and rows each hold `dimensions` values.
std::vector<Neighbour> Nearest(std::span<const float> queries, std::span<const float> table,
                               int dimensions, int count);

}  // namespace cineloom
