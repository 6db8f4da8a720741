#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "pipeline/film_search.h"

// Each throws Error(kUsage) if the disk surely lacks the room, and gives a warning if it may.

namespace cineloom {

struct JobSpec;

// For the films whose length was measured, which are those without an archive.
std::string CheckRoomForArchives(const std::filesystem::path& archives,
                                 const std::vector<FoundFilm>& films);

// For the videos that are still to render.
std::string CheckRoomForEdits(const JobSpec& spec);

}  // namespace cineloom
