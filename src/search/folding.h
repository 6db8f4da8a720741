#pragma once

#include <span>
#include <vector>

#include "search/hit.h"
#include "search/ranking.h"

namespace cineloom::search {

// The first `limit` hits that `matches` make, once those that tell of the same moment as a better
// one are folded into it.
std::vector<SearchHit> FoldMatches(const Question& question, std::span<const Match> matches,
                                   size_t limit);

}  // namespace cineloom::search
