#pragma once

#include <string>

#include "narrative/teller.h"

namespace cineloom {

// Has the model summarise each pending event, and choose its key shots. Gives the cause of the
// first failure, if there is one.
std::string TellEvents(const Teller& teller, Memory& memory);

}  // namespace cineloom
