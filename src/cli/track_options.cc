#include "cli/track_options.h"

#include <fmt/format.h>

#include "inputs/track_choices.h"
#include "text/utf8.h"

namespace cineloom {

std::vector<Option> TrackOptions() {
  return {{"audio-lang", "LANG", "the sound track to hear and to cut (auto: the film's default)"},
          {"subtitle-lang", "LANG", "the subtitles that give the lines (auto: as spoken)"},
          {"subtitle-offset", "SECONDS", "show subtitles this much later; earlier if negative"}};
}

TrackChoices ReadTrackOptions(const CommandLine& line, TrackChoices written) {
  const auto read = [&](const std::string& option, const auto& parse, std::string_view form) {
    const std::optional<std::string> text = line.Text(option);
    auto value = text ? parse(*text) : std::nullopt;
    if (text && !value)
      FailUsage(fmt::format("--{} must be {}, not {}", option, form, QuoteValue(*text)));
    return value;
  };
  if (const auto language = read("audio-lang", ParseLanguageChoice, kLanguageChoiceForm))
    written.set_audio_language(*language);
  if (const auto language = read("subtitle-lang", ParseLanguageChoice, kLanguageChoiceForm))
    written.set_subtitle_language(*language);
  if (const auto offset = read("subtitle-offset", ParseSubtitleOffset, kSubtitleOffsetForm))
    written.set_subtitle_offset_ms(*offset);
  return written;
}

}  // namespace cineloom
