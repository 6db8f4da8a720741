#pragma once

#include <filesystem>
#include <vector>

#include "inputs/cut_range.h"
#include "inputs/faults.h"
#include "inputs/input_node.h"

namespace cineloom {

// Reads the `reference` of an instruction in the file `path`, in any form that docs/cinebench.md
// lists. What cannot be read is left out, and added to `faults`.
std::vector<CutRange> ReadReferenceCut(const TextFile& file, const std::filesystem::path& path,
                                       const InputNode& field, Faults& faults);

// Reads {film, start, end}, and fails as `file` does.
CutRange ReadCutRange(const TextFile& file, const InputNode& map);

}  // namespace cineloom
