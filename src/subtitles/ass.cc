#include "subtitles/ass.h"

#include <algorithm>
#include <optional>
#include <string>

#include "subtitles/clock.h"
#include "subtitles/entities.h"
#include "text/scan.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

constexpr std::string_view kFileFormat =
    "layer,start,end,style,name,marginl,marginr,marginv,effect,text";
constexpr std::string_view kDecoderFormat =
    "readorder,layer,style,name,marginl,marginr,marginv,effect,text";

struct EventFields {
  std::string_view start;
  std::string_view end;
  std::string_view name;
  std::string_view text;
};

// The text comes last and may hold commas.
std::optional<EventFields> SplitEvent(std::string_view event, std::string_view format) {
  EventFields fields;
  while (format.find(',') != std::string_view::npos) {
    if (event.find(',') == std::string_view::npos) return std::nullopt;
    const std::string_view column = Trim(TakeField(format, ','));
    const std::string_view value = Trim(TakeField(event, ','));
    if (column == "start") fields.start = value;
    if (column == "end") fields.end = value;
    if (column == "name" || column == "actor") fields.name = value;
  }
  if (Trim(format) != "text") return std::nullopt;
  fields.text = event;
  return fields;
}

// After \p1 and until \p0, the text is the outline of a shape.
bool IsDrawingAfter(std::string_view overrides, bool drawing) {
  while (!overrides.empty()) {
    std::string_view tag = Trim(TakeField(overrides, '\\'));
    if (TakePrefix(tag, "p") && IsAllDigits(tag)) drawing = DigitsValue(tag) > 0;
  }
  return drawing;
}

std::string PlainText(std::string_view text) {
  std::string plain;
  bool drawing = false;
  const size_t last_brace = text.rfind('}');
  const size_t tail = last_brace == std::string_view::npos ? text.size() : text.size() - last_brace;
  while (!text.empty()) {
    if (text.size() > tail && TakePrefix(text, "{")) {
      drawing = IsDrawingAfter(TakeField(text, '}'), drawing);
    } else if (TakePrefix(text, "\\N") || TakePrefix(text, "\\n")) {
      plain += '\n';
    } else if (TakePrefix(text, "\\h")) {
      plain += ' ';
    } else {
      if (text.starts_with("\\{") || text.starts_with("\\}")) text.remove_prefix(1);
      if (!drawing) plain += text.front();
      text.remove_prefix(1);
    }
  }
  return OneLine(DecodeEntities(plain));
}

std::vector<TextCue> MakeCues(const EventFields& fields, CueTiming timing) {
  const std::string text = PlainText(fields.text);
  if (text.empty()) return {};
  std::string voice = OneLine(fields.name);
  // Subtitle editors fill the field with these.
  if (voice == "NTP" || voice == "Default" || voice == "*Default") voice.clear();
  return {{timing.start_ms, timing.end_ms, text, voice}};
}

void ParseDialogue(std::string_view event, std::string_view format, int line, ParsedCues& parsed) {
  if (std::optional<EventFields> fields = SplitEvent(event, format)) {
    const std::optional<int64_t> start = TakeLooseClock(fields->start);
    const std::optional<int64_t> end = TakeLooseClock(fields->end);
    if (start && end && fields->start.empty() && fields->end.empty()) {
      parsed.Add(line, MakeCues(*fields, {*start, *end}));
      return;
    }
  }
  parsed.broken_lines.push_back(line);
}

}  // namespace

bool IsAss(std::string_view text) {
  while (!text.empty()) {
    const std::string line = AsciiLower(CleanText(TakeField(text, '\n')));
    if (line == "[script info]" || line == "[events]") return true;
    if (line.find("-->") != std::string::npos && !line.starts_with(';')) return false;
  }
  return false;
}

ParsedCues ParseAss(std::string_view text) {
  ParsedCues parsed;
  std::string section;
  std::string format(kFileFormat);
  for (int number = 1; !text.empty(); ++number) {
    const std::string clean = CleanText(TakeField(text, '\n'));
    std::string_view line = clean;
    if (line.starts_with('[') && line.ends_with(']')) section = AsciiLower(line);
    const std::string key = AsciiLower(Trim(TakeField(line, ':')));
    if (key == "dialogue") {
      ParseDialogue(line, format, number, parsed);
    } else if (key == "format" && section == "[events]") {
      format = AsciiLower(line);
    } else if (key == "language" && section == "[script info]") {
      parsed.language = Trim(line);
    }
  }
  return parsed;
}

std::vector<TextCue> ParseDecodedAssEvent(std::string_view event, int64_t start_ms,
                                          int64_t end_ms) {
  const std::optional<EventFields> fields = SplitEvent(event, kDecoderFormat);
  if (!fields) return {};
  return MakeCues(*fields, {start_ms, end_ms});
}

}  // namespace cineloom
