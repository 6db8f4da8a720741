#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "subtitles/parsed_cues.h"

namespace cineloom {

// Whether any line is a well-formed SRT timing.
bool IsSrt(std::string_view text);

// `text` has "\n" line ends. Cue numbers and blank lines may be missing or spare.
ParsedCues ParseSrt(std::string_view text);

// The content of an SRT file, without the voices.
std::string FormatSrt(const std::vector<TextCue>& cues);

}  // namespace cineloom
