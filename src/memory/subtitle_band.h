#pragma once

#include <string_view>
#include <vector>

#include "memory/text_blocks.h"

namespace cineloom {

// Whether there is any Chinese, Japanese or Korean in the text.
bool HasEastAsianText(std::string_view text);

// Finds the place and size in which the film shows line after line of dialogue, and keeps the
// blocks that fit it. Keeps none if there is no such place.
std::vector<TextBlock> KeepSubtitles(std::vector<TextBlock> blocks, const Memory& memory);

}  // namespace cineloom
