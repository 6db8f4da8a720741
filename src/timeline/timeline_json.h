#pragma once

#include <nlohmann/json_fwd.hpp>

#include "timeline/timeline.h"

namespace cineloom {

// Raise it only when an older release would misread the file, and keep reading the older versions.
inline constexpr int kTimelineFormatVersion = 1;

// The content of timeline.json; docs/edits.md gives the format.
nlohmann::ordered_json TimelineToJson(const Timeline& timeline);

// Throws Error, or the JSON library's own exception for a missing or mistyped field. Neither names
// the file.
Timeline TimelineFromJson(const nlohmann::ordered_json& json);

}  // namespace cineloom
