#pragma once

#include <memory>

#include "agents/thinker.h"

namespace cineloom {

class Catalogue;

// The baseline without planning or a language model: one search for the whole instruction, whose
// best hits play in the order of their rank. `catalogue` must outlive it.
std::unique_ptr<Thinker> MakeRankingThinker(const Catalogue& catalogue);

}  // namespace cineloom
