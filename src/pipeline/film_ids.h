#pragma once

#include <filesystem>
#include <vector>

#include "pipeline/film_search.h"

namespace cineloom {

// Gives every film an id that no other film has, here or in `archives`. The archives are the record
// of who holds which: a film that has one keeps its id, even after a move.
void AssignIds(const std::filesystem::path& archives, std::vector<FoundFilm>& films);

}  // namespace cineloom
