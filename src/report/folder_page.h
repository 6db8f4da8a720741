#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "report/edit_page.h"

namespace cineloom {

// The other folders of a run. One that is not given stays as the folder's last page had it.
struct RunFolders {
  std::filesystem::path archives;
  std::filesystem::path scores;
};

// Whether it holds archives, edits, scores or a job's status.
bool HasSomethingToReport(const std::filesystem::path& folder);

// Brings the pages of the folder's films, edits and variants up to date, and writes its own.
// Returns why some could not be written; if its own cannot, it throws.
std::vector<std::string> WriteFolderPage(const std::filesystem::path& folder,
                                         const RunFolders& others,
                                         const ArchivesOfEdit& archives_of);

}  // namespace cineloom
