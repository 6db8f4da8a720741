#pragma once

#include <string>

#include "timeline/conform.h"

namespace cineloom {

// An OpenTimelineIO file with one track of pictures and, unless the films are silent, one of sound.
std::string FormatOtio(const Conform& conform);

}  // namespace cineloom
