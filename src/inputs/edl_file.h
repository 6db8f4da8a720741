#pragma once

#include <filesystem>
#include <vector>

#include "inputs/cut_range.h"

namespace cineloom {

// The picture events of a CMX3600 list in playing order, without black, bars and keyed titles.
// Throws Error(kBadInput).
std::vector<CutRange> ReadEdlFile(const std::filesystem::path& path);

}  // namespace cineloom
