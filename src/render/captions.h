#pragma once

#include <vector>

#include "subtitles/timed_text.h"

namespace cineloom {

struct Schedule;

// The films' lines, moved to where the video plays them.
std::vector<TextCue> CaptionsFor(const Schedule& schedule);

}  // namespace cineloom
