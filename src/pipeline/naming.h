#pragma once

#include <filesystem>
#include <string>

namespace cineloom {

// Renames a character of one archive, or merges it into the one that has the new name, and records
// that for later analyses. `film` is an id. Needs neither the film nor weights. Returns what it
// did.
std::string NameCharacter(const std::filesystem::path& archives, const std::string& film,
                          const std::string& old_name, const std::string& new_name);

}  // namespace cineloom
