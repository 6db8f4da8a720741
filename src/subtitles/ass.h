#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "subtitles/parsed_cues.h"

namespace cineloom {

// Whether `text` has the sections of an ASS or SSA script.
bool IsAss(std::string_view text);

// `text` has "\n" line ends.
ParsedCues ParseAss(std::string_view text);

// Reads "ReadOrder,Layer,Style,Name,MarginL,MarginR,MarginV,Effect,Text" as libavcodec's subtitle
// decoders give it, which need not be valid UTF-8. Gives nothing if there is no text.
std::vector<TextCue> ParseDecodedAssEvent(std::string_view event, int64_t start_ms, int64_t end_ms);

}  // namespace cineloom
