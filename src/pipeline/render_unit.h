#pragma once

#include "base/checkpoint.h"
#include "pipeline/edit_folder.h"
#include "pipeline/film_places.h"

namespace cineloom {

// Renders `version` from the films of the `archives`, and writes the folder's video, subtitles and
// cover, and last its result. Gives the version with the render's own warnings added.
EditVersion RenderEdit(const EditFolder& folder, EditVersion version,
                       const std::filesystem::path& archives, const FilmFolders& films,
                       bool preview, const Checkpoint& checkpoint);

}  // namespace cineloom
