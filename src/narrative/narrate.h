#pragma once

#include "narrative/teller.h"

// The stage `narrate`: a model's events, story and character profiles.

namespace cineloom {

// Raise it when the same summaries would give other questions.
inline constexpr int kNarrateVersion = 1;

bool NeedsNarrating(const Memory& memory);

// Asks about every part that is pending, or that rests on one.
void Narrate(const Teller& teller, Memory& memory);

}  // namespace cineloom
