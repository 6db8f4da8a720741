#pragma once

#include <string_view>
#include <vector>

#include "subtitles/parsed_cues.h"

namespace cineloom {

// Reads the text of an SRT or WebVTT cue, which share their tags in practice. Gives one cue for
// each change of voice, and none if no text is left. Brackets that make no tag, as in "2<3" or
// "<sighs>", are text.
std::vector<TextCue> ParseTaggedText(std::string_view text, CueTiming timing);

}  // namespace cineloom
