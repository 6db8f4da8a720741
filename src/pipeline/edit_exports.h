#pragma once

#include <filesystem>

#include "pipeline/edit_folder.h"
#include "pipeline/film_places.h"

namespace cineloom {

// Writes the timeline as OTIO, EDL and FCPXML. It needs the archives, and of the films only their
// places and start timecodes. Throws Error(kBadInput) for a clip that its film does not hold.
void WriteExports(const EditFolder& folder, const Timeline& timeline,
                  const std::filesystem::path& archives, const FilmFolders& films);

// Whether they are there, are newer than the archives, and point to the films that can be found.
bool HasCurrentExports(const EditFolder& folder, const Timeline& timeline,
                       const std::filesystem::path& archives, const FilmFolders& films);

}  // namespace cineloom
