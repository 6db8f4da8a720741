#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "base/checkpoint.h"
#include "base/team.h"
#include "search/vector_table.h"

namespace cineloom::search {

// Finds centres for the embeddings of many films, by k-means over an even sample of them all.
// `counts` has the number of each film's embeddings. Every member of the team calls this, asks
// `vectors_of` only for its own films, and gets the same centres, whatever the team's size.
VectorTable TrainCentres(std::span<const int64_t> counts,
                         const std::function<VectorTable(size_t film)>& vectors_of,
                         const Team& team, const Checkpoint& checkpoint);

}  // namespace cineloom::search
