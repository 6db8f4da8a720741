#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "pipeline/film_places.h"

namespace cineloom {

struct ArchiveFault {
  // As docs/upkeep.md lists them.
  std::string kind;
  bool is_error = false;
  std::string text;
};

struct VerifiedArchive {
  std::string id;
  int64_t bytes = 0;
  // These are empty unless it could be read.
  double seconds = 0;
  std::filesystem::path film;
  std::set<std::string> layers;
  std::vector<ArchiveFault> faults;

  // "ok", "warning" or "error".
  std::string_view Status() const;
};

// Reads every byte of each archive in a folder, or of one, and looks for its film. A thread holds
// one archive at a time. Whatever it finds damaged or changed, the next analysis makes again.
// Throws Error(kUsage) if there are no archives, and Error(kStopped) on a signal.
std::vector<VerifiedArchive> VerifyArchives(const std::filesystem::path& archives,
                                            const FilmFolders& films, int threads);

}  // namespace cineloom
