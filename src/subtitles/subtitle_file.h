#pragma once

#include <filesystem>
#include <string_view>

#include "subtitles/timed_text.h"

namespace cineloom {

// Reads SRT, WebVTT, ASS or SSA, known by content. Broken cues are skipped with a warning; a file
// that is not subtitles at all throws Error(kBadInput). `language` helps to find a legacy encoding.
TimedText ReadSubtitleFile(const std::filesystem::path& path, std::string_view language = {});

}  // namespace cineloom
