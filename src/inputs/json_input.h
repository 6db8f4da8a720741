#pragma once

#include <vector>

#include "inputs/input_node.h"

namespace cineloom {

// The file's JSON values: one, or several as in JSON Lines. Comments and spare commas are allowed.
std::vector<InputNode> ParseJsonInput(const TextFile& file);

}  // namespace cineloom
