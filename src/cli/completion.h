#pragma once

#include <string>
#include <vector>

#include "cli/command.h"

namespace cineloom {

// Scripts with which a shell completes these commands, their options, and the options' values.
std::string BashCompletion(const std::vector<Command>& commands);
std::string ZshCompletion(const std::vector<Command>& commands);

}  // namespace cineloom
