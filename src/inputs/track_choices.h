#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "inputs/input_node.h"
#include "schema/job.pb.h"

namespace cineloom {

// What each value must be, for messages.
inline constexpr std::string_view kLanguageChoiceForm =
    "a language, such as fr, fra or French, or auto";
inline constexpr std::string_view kSubtitleOffsetForm =
    "seconds, such as 2.5 or -0.75, and at most a day";

// ISO 639-1, or empty for "auto". Nothing if `text` is neither.
std::optional<std::string> ParseLanguageChoice(std::string_view text);

// Milliseconds, from seconds as people write them: "+2.5", "-2,5 s", "750 ms".
std::optional<int64_t> ParseSubtitleOffset(std::string_view text);

// From the fields audio_lang, subtitle_lang and subtitle_offset of a job file or a film list's row.
TrackChoices ReadTrackChoices(const TextFile& file, const InputFields& fields);

}  // namespace cineloom
