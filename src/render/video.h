#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/checkpoint.h"
#include "render/schedule.h"

namespace cineloom {

// What a render makes beside the video.
struct Rendered {
  std::string cover_jpeg;
  std::string srt;
  std::vector<std::string> warnings;
};

// Writes the timeline as H.264 and AAC. The file takes its name only when it has passed its check.
// A `draft` is small, coarse and quick.
Rendered RenderVideo(const Timeline& timeline, const Sources& sources, bool draft,
                     const std::filesystem::path& path, const Checkpoint& checkpoint);

}  // namespace cineloom
