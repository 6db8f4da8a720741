#pragma once

#include <memory>

#include "agents/model_counsel.h"
#include "agents/thinker.h"

// What the agents are measured against. Neither has a blueprint or a revision, and code checks only
// that the numbers in a reply were offered.

namespace cineloom {
class Catalogue;
}

namespace cineloom::consult {

// One search for the whole instruction, and one question that ranks its hits.
std::unique_ptr<Thinker> MakeRankingThinker(const Catalogue& catalogue, const Counsel& counsel,
                                            bool shots_only);

// The model picks shots from the whole scripts, chunk by chunk, and then orders them.
std::unique_ptr<Thinker> MakeLoneThinker(const Catalogue& catalogue, const Counsel& counsel);

}  // namespace cineloom::consult
