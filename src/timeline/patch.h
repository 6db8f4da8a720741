#pragma once

#include <nlohmann/json_fwd.hpp>

#include "timeline/timeline.h"

// JSON Patch (RFC 6902), by which alone a timeline changes.

namespace cineloom {

// `document` after all of the operations. Throws Error(kBadInput), naming the one that fails.
nlohmann::ordered_json PatchJson(nlohmann::ordered_json document,
                                 const nlohmann::ordered_json& patch);

// The same on the layout of timeline.json. Also throws if the result is no valid timeline.
Timeline ApplyPatch(const Timeline& timeline, const nlohmann::ordered_json& patch);

// A patch that turns `from` into `to`. It touches only the clips and fields that differ.
nlohmann::ordered_json PatchBetween(const Timeline& from, const Timeline& to);

}  // namespace cineloom
