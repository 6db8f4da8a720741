#pragma once

#include <filesystem>

#include "base/checkpoint.h"

namespace cineloom {

struct Schedule;

// Writes the scheduled clips as H.264 and AAC. The file takes its name only when it is whole.
void RenderVideo(const Schedule& schedule, const std::filesystem::path& path,
                 const Checkpoint& checkpoint);

}  // namespace cineloom
