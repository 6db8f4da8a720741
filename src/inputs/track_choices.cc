#include "inputs/track_choices.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "text/language.h"
#include "text/scan.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {

std::optional<std::string> ParseLanguageChoice(std::string_view text) {
  const std::string word = NameKey(text);
  if (word == "auto" || word == "default") return "";
  const std::string language = NormaliseLanguage(Trim(text));
  return language.empty() ? std::nullopt : std::optional(language);
}

std::optional<int64_t> ParseSubtitleOffset(std::string_view text) {
  constexpr double kDayMs = 86'400'000;
  std::string written = NameKey(text);
  // "1,500" may be one and a half, or fifteen hundred.
  if (const size_t comma = written.find(','); comma != std::string::npos) {
    std::string_view fraction = std::string_view(written).substr(comma + 1);
    if (TakeDigits(fraction).size() == 3) return std::nullopt;
    written[comma] = '.';
  }
  std::string_view rest = written;
  const bool negative = TakePrefix(rest, "-") || TakePrefix(rest, "−") || TakePrefix(rest, "–");
  if (!negative) TakePrefix(rest, "+");
  double number = 0;
  const auto [end, error] = std::from_chars(rest.begin(), rest.end(), number);
  const std::string_view unit = Trim({end, rest.end()});
  const bool seconds = unit.empty() || unit == "s" || unit == "sec" || unit == "seconds";
  const double ms = seconds ? number * 1000 : number;
  const bool within_a_day = ms >= 0 && ms <= kDayMs;  // NaN is not.
  if (error != std::errc() || (!seconds && unit != "ms") || !within_a_day) return std::nullopt;
  return std::llround(negative ? -ms : ms);
}

TrackChoices ReadTrackChoices(const TextFile& file, const InputFields& fields) {
  const auto read = [&](InputFields::Names names, const auto& parse, std::string_view form) {
    const InputNode* field = fields.Find(names);
    auto value = field == nullptr ? std::nullopt : parse(fields.Text(names));
    if (field != nullptr && !value) {
      file.Fail(field->line, fmt::format("{} must be {}, not {}", QuoteValue(field->key), form,
                                         QuoteValue(field->text)));
    }
    return value;
  };
  TrackChoices choices;
  if (const auto language = read({"audiolang"}, ParseLanguageChoice, kLanguageChoiceForm))
    choices.set_audio_language(*language);
  if (const auto language = read({"subtitlelang"}, ParseLanguageChoice, kLanguageChoiceForm))
    choices.set_subtitle_language(*language);
  if (const auto offset = read({"subtitleoffset"}, ParseSubtitleOffset, kSubtitleOffsetForm))
    choices.set_subtitle_offset_ms(*offset);
  return choices;
}

}  // namespace cineloom
