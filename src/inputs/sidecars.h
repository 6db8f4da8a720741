#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "inputs/sidecar_name.h"

namespace cineloom {

struct SubtitleSidecar {
  std::filesystem::path path;
  // The path from the film's folder, printable.
  std::string name;
  SidecarTags tags;
};

// The files that belong to one film.
struct Sidecars {
  // Descriptions are among them. Ordered by name.
  std::vector<SubtitleSidecar> subtitles;
  // Blu-ray's .sup, and the .idx of a DVD's .idx and .sub.
  std::vector<SubtitleSidecar> picture_subtitles;
  // Empty when there is none.
  std::filesystem::path cast;
};

// Goes by names alone, and finds nothing in a folder that cannot be listed. Subtitles and
// descriptions are sought in `more_folders` too.
Sidecars FindSidecars(const std::filesystem::path& film,
                      const std::vector<std::filesystem::path>& more_folders = {});

// Of a small file's content. A file that cannot be read has a key too.
std::string ContentKey(const std::filesystem::path& path);

// Of the content of a file of picture subtitles, with the .sub that an .idx has beside it.
std::string PictureSubtitlesKey(const std::filesystem::path& path);

// Changes with the text files' names and contents, but not when their folder moves.
std::string SidecarsKey(const Sidecars& sidecars);

}  // namespace cineloom
