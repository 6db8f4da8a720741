#pragma once

#include <filesystem>
#include <vector>

#include "cli/command_line.h"

// --films, of every command that opens an archive's film.

namespace cineloom {

Option FilmsOption();

// Absolute. Throws Error(kUsage) for one that is not there.
std::vector<std::filesystem::path> ReadFilmFolders(const CommandLine& line);

}  // namespace cineloom
