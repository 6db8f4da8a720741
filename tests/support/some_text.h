#pragma once

#include <string>
#include <string_view>

#include "support/dice.h"

namespace cineloom {

// One clean line in several scripts, with marks that mean something in one format or another.
std::string SomeLine(Dice& dice);

// `text`, which is UTF-8 with "\n" line ends, as some editor might save it.
std::string SavedSomehow(std::string_view text, Dice& dice);

}  // namespace cineloom
