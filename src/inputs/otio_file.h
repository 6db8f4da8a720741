#pragma once

#include <filesystem>
#include <vector>

#include "inputs/cut_range.h"

namespace cineloom {

// What a viewer of an OpenTimelineIO timeline sees, in playing order: upper tracks hide lower ones,
// and gaps, transitions, stills and generated titles hide nothing. Throws Error(kBadInput).
std::vector<CutRange> ReadOtioFile(const std::filesystem::path& path);

}  // namespace cineloom
