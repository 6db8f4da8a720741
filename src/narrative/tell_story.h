#pragma once

#include <vector>

#include "narrative/teller.h"

// The questions that are asked of a film's events. Each adds the model's acts or statements to
// `told` if the answer is given, and leaves it alone otherwise.

namespace cineloom {

Answer TellActs(const Teller& teller, const Memory& memory, Memory& told);
Answer TellSynopsis(const Teller& teller, const Memory& memory, Memory& told);

// The character takes part or is named in an event.
Answer TellProfile(const Teller& teller, const Memory& memory, int character, Memory& told);

}  // namespace cineloom
