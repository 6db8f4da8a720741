#pragma once

#include <span>
#include <string_view>

#include "inputs/input_node.h"

namespace cineloom {

using KnownNames = std::span<const std::string_view>;

// The one that is spelt most like `word`. There must be some.
std::string_view NearestName(std::string_view word, KnownNames names);

// Fails on a key that is given twice, or is unknown: then it names the nearest.
void RequireKnownKeys(const TextFile& file, const InputNode& map, KnownNames keys);

}  // namespace cineloom
