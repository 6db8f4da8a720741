#pragma once

#include <nlohmann/json_fwd.hpp>

#include "timeline/timeline.h"

// The dressing's part of timeline.json. Every field is written, so that a patch can replace it, and
// a missing one reads as its default. Readers throw as TimelineFromJson does.

namespace cineloom {

nlohmann::ordered_json TimeToJson(const Time& time);
Time TimeFromJson(const nlohmann::ordered_json& json);

// The members "transition" and "texts" of a clip's object.
void AddClipDressing(const Clip& clip, nlohmann::ordered_json& json);
void ReadClipDressing(const nlohmann::ordered_json& json, Clip& clip);

nlohmann::ordered_json DressingToJson(const Dressing& dressing);
Dressing DressingFromJson(const nlohmann::ordered_json& json);

}  // namespace cineloom
