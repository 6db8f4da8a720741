#pragma once

#include <optional>

#include "agents/catalogue.h"
#include "agents/grounding.h"

namespace cineloom {

// A character's story: their strongest moment in each of some scenes, from their first to their
// last. `seconds` is the time that there is for it. Nothing if the films never place them.
std::vector<Passage> FindArc(const Catalogue& catalogue, const Scope& scope, const Term& person,
                             std::optional<double> seconds);

// Likewise for whole films: a strong moment from each equal part of their scenes.
std::vector<Passage> FindDigest(const Catalogue& catalogue, const Scope& scope,
                                std::optional<double> seconds);

// What happens in the film just before `outcome`. Nothing if the film starts with it.
std::vector<Passage> FindLeadUp(const Catalogue& catalogue, const Passage& outcome,
                                std::optional<double> seconds);

}  // namespace cineloom
