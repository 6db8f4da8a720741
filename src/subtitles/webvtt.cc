#include "subtitles/webvtt.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>

#include "subtitles/clock.h"
#include "subtitles/markup.h"
#include "text/scan.h"
#include "text/strings.h"

namespace cineloom {
namespace {

using Lines = std::span<const std::string_view>;

bool HasArrow(std::string_view line) { return line.find("-->") != std::string_view::npos; }

bool IsBlank(std::string_view line) { return Trim(line).empty(); }

// The signature is here too, as the segments of a stream are often simply joined.
bool StartsOtherBlock(std::string_view line) {
  const std::string_view word = TakeWhile(line, IsAsciiLetter);
  return word == "NOTE" || word == "STYLE" || word == "REGION" || word == "WEBVTT";
}

// An SRT file made into WebVTT by adding the signature keeps its commas.
bool HasSrtTimes(Lines lines) {
  return std::ranges::none_of(lines, [](std::string_view line) {
    return HasArrow(line) && line.find('.') != std::string_view::npos;
  });
}

std::optional<CueTiming> ParseVttTiming(std::string text, bool srt_times) {
  if (srt_times) std::ranges::replace(text, ',', '.');
  std::string_view line = text;
  constexpr std::string_view kSpaces = " \t\f";
  TakeAnyOf(line, kSpaces);
  const std::optional<int64_t> start = TakeWebVttClock(line);
  TakeAnyOf(line, kSpaces);
  if (!start || !TakePrefix(line, "-->")) return std::nullopt;
  TakeAnyOf(line, kSpaces);
  const std::optional<int64_t> end = TakeWebVttClock(line);
  if (!end) return std::nullopt;
  return CueTiming{*start, *end};
}

// How many of `lines` continue the block before them. A line of spaces does not end a block, unless
// what follows shows that it was meant as a blank one.
size_t BlockLength(Lines lines) {
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].empty() || HasArrow(lines[i])) return i;
    if (!IsBlank(lines[i]) || i + 1 == lines.size()) continue;
    if (StartsOtherBlock(lines[i + 1]) || (i + 2 < lines.size() && HasArrow(lines[i + 2])))
      return i;
  }
  return lines.size();
}

std::string HeaderLanguage(Lines header) {
  for (std::string_view line : header) {
    if (AsciiLower(Trim(TakeField(line, ':'))) == "language") return std::string(Trim(line));
  }
  return {};
}

// Automatic captions roll: each cue shows the last line again, above the new one.
void DropRepeatedLine(std::vector<TextCue>& cues, const std::vector<TextCue>& before) {
  if (cues.empty() || before.empty() || before.back().end_ms + 100 < cues.front().start_ms) return;
  std::string_view text = cues.front().text;
  if (!TakePrefix(text, before.back().text)) return;
  cues.front().text = std::string(Trim(text));
  if (cues.front().text.empty()) cues.erase(cues.begin());
}

}  // namespace

bool IsWebVtt(std::string_view text) { return AsciiLower(Trim(text).substr(0, 6)) == "webvtt"; }

ParsedCues ParseWebVtt(std::string_view text) {
  const std::vector<std::string_view> all = Split(text, '\n');
  const bool rolling = text.find("><c> ") != std::string_view::npos;
  const bool srt_times = HasSrtTimes(all);
  ParsedCues parsed;
  bool in_header = true;
  for (Lines lines = all; !lines.empty();) {
    const int number = static_cast<int>(all.size() - lines.size()) + 1;
    const std::string_view first = lines.front();
    lines = lines.subspan(1);
    if (IsBlank(first)) continue;
    const Lines body = lines.first(BlockLength(lines));
    lines = lines.subspan(body.size());
    const bool is_label = body.empty() && !lines.empty() && HasArrow(lines.front());
    if (in_header) {
      parsed.language = HeaderLanguage(body);
      in_header = false;
    } else if (const std::optional<CueTiming> timing =
                   ParseVttTiming(std::string(first), srt_times)) {
      std::string payload;
      for (const std::string_view line : body) payload.append(line).append("\n");
      std::vector<TextCue> cues = ParseTaggedText(payload, *timing);
      if (rolling) DropRepeatedLine(cues, parsed.cues);
      parsed.Add(number, cues);
    } else if (!is_label && !StartsOtherBlock(first)) {
      parsed.broken_lines.push_back(number);
    }
  }
  return parsed;
}

std::vector<TextCue> ParseWebVttPayload(std::string_view payload, int64_t start_ms,
                                        int64_t end_ms) {
  return ParseTaggedText(payload, {start_ms, end_ms});
}

}  // namespace cineloom
