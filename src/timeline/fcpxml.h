#pragma once

#include <string>

#include "timeline/conform.h"

namespace cineloom {

// FCPXML 1.8: the last version that names a film in its asset, where OpenTimelineIO looks for it.
std::string FormatFcpxml(const Conform& conform);

}  // namespace cineloom
