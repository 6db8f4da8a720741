#pragma once

#include <filesystem>

#include "pipeline/edit_folder.h"

namespace cineloom {

// Writes the timeline as OTIO, EDL and FCPXML. It needs the archives, and of the films only their
// start timecodes. Throws Error(kBadInput) for a clip that its film does not hold.
void WriteExports(const EditFolder& folder, const Timeline& timeline,
                  const std::filesystem::path& archives);

// Whether they are there, and newer than the archives that say where the films are.
bool HasCurrentExports(const EditFolder& folder, const Timeline& timeline,
                       const std::filesystem::path& archives);

}  // namespace cineloom
