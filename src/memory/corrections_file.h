#pragma once

#include <filesystem>
#include <vector>

#include "memory/corrections.h"

namespace cineloom {

// ID.names.json, beside the archive.
std::filesystem::path CorrectionsPath(const std::filesystem::path& archive);

// In the order in which they were made; none if there is no such file. Throws Error(kBadInput) or
// Error(kNewerFormat).
std::vector<Correction> ReadCorrections(const std::filesystem::path& path);

void WriteCorrections(const std::filesystem::path& path,
                      const std::vector<Correction>& corrections);

}  // namespace cineloom
