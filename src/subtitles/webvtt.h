#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "subtitles/parsed_cues.h"

namespace cineloom {

bool IsWebVtt(std::string_view text);

// `text` has "\n" line ends.
ParsedCues ParseWebVtt(std::string_view text);

// Reads one cue's raw text, which need not be valid UTF-8. Gives a cue for each voice, and none if
// there is no text.
std::vector<TextCue> ParseWebVttPayload(std::string_view payload, int64_t start_ms, int64_t end_ms);

}  // namespace cineloom
