#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "agents/planner.h"

// Revisions start from a plan, and analyse nothing. `instruction` is the one that the edit was
// first planned from. The result's patches lead from `last`'s timeline to its own.

namespace cineloom {

struct RevisionWish {
  // May be empty if there are settings.
  std::string follow_up;
  EditorSettings settings;
  // The file or folder from which the edit's music was, or would have been, chosen.
  std::string music;
};

// Refuses if any change that it understands cannot be made, or if nothing would change. Warns of
// what it does not understand, and throws Error(kBadInput) if that is everything.
Plan RevisePlan(const Catalogue& catalogue, Thinker& thinker, const Instruction& instruction,
                const Plan& last, const RevisionWish& wish);

// The patch is followed exactly. Throws Error(kBadInput) if it fails, or asks for footage that the
// films do not hold.
Plan PatchPlan(const Catalogue& catalogue, Thinker& thinker, const Instruction& instruction,
               const Plan& last, const nlohmann::ordered_json& patch);

}  // namespace cineloom
