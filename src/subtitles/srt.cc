#include "subtitles/srt.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>

#include "subtitles/clock.h"
#include "subtitles/markup.h"
#include "text/scan.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

// A line that is not blank.
struct SrtLine {
  int number = 0;
  std::string text;
  bool after_blank = false;
};

// Machine translation turns the arrow into "->" or "- >", and word processors into a dash.
bool TakeArrow(std::string_view& text) {
  const size_t size = text.size();
  while (TakePrefix(text, " ") || TakePrefix(text, "-") || TakePrefix(text, "–") ||
         TakePrefix(text, "—")) {
  }
  const bool found = (text.size() < size && TakePrefix(text, ">")) || TakePrefix(text, "→");
  TakeAnyOf(text, " ");
  return found;
}

std::optional<CueTiming> ParseTiming(std::string_view line) {
  const std::optional<int64_t> start = TakeLooseClock(line);
  if (!start || !TakeArrow(line)) return std::nullopt;
  const std::optional<int64_t> end = TakeLooseClock(line);
  if (!end || !(line.empty() || line.starts_with(' '))) return std::nullopt;
  return CueTiming{*start, *end};
}

// True for a damaged timing too, so that it and its text are not added to the cue before.
bool LooksLikeTiming(const SrtLine& line) {
  const std::string_view text = line.text;
  const auto colons = std::ranges::count(text, ':');
  const size_t digits = std::ranges::count_if(text, IsAsciiDigit);
  const bool arrow = text.find("-->") != std::string_view::npos;
  return ParseTiming(text) || (arrow && colons >= 2 && digits >= 6) ||
         (colons >= 4 && digits >= 12 && digits * 2 > text.size());
}

std::vector<SrtLine> ReadLines(std::string_view text) {
  std::vector<SrtLine> lines;
  bool after_blank = true;
  for (int number = 1; !text.empty(); ++number) {
    std::string line = CleanText(TakeField(text, '\n'));
    const bool blank = line.empty();
    if (!blank) lines.push_back({number, std::move(line), after_blank});
    after_blank = blank;
  }
  return lines;
}

// Whether `line` is the number of the cue that `timing` starts, rather than text such as "42".
bool IsLabel(const SrtLine& line, const SrtLine& timing, bool numbered) {
  if (timing.after_blank) return numbered && line.after_blank && IsAllDigits(line.text);
  return IsAllDigits(line.text) ? numbered || line.after_blank : line.after_blank;
}

void ParseCue(const SrtLine& head, std::span<const SrtLine> body, ParsedCues& parsed) {
  const std::optional<CueTiming> timing = ParseTiming(head.text);
  if (!timing) {
    parsed.broken_lines.push_back(head.number);
    return;
  }
  std::string text;
  for (const SrtLine& line : body) {
    // A new number here starts a cue that has lost its timing.
    if (line.after_blank && !text.empty() && IsAllDigits(line.text)) {
      parsed.broken_lines.push_back(line.number);
      break;
    }
    text.append(line.text).append("\n");
  }
  parsed.Add(head.number, ParseTaggedText(text, *timing));
}

std::string FormatTime(int64_t ms) {
  ms = std::max<int64_t>(ms, 0);
  return fmt::format("{:02}:{:02}:{:02},{:03}", ms / 3600000, ms / 60000 % 60, ms / 1000 % 60,
                     ms % 1000);
}

}  // namespace

bool IsSrt(std::string_view text) {
  while (!text.empty()) {
    if (ParseTiming(CleanText(TakeField(text, '\n')))) return true;
  }
  return false;
}

ParsedCues ParseSrt(std::string_view text) {
  const std::vector<SrtLine> lines = ReadLines(text);
  const auto is_number = [](const SrtLine& line) { return IsAllDigits(line.text); };
  ParsedCues parsed;
  auto head = std::ranges::find_if(lines, LooksLikeTiming);
  const auto first_number = std::find_if(lines.begin(), head, is_number);
  const bool numbered = first_number != head;
  if (head - first_number > 2) parsed.broken_lines.push_back(first_number->number);
  while (head != lines.end()) {
    const auto next = std::find_if(head + 1, lines.end(), LooksLikeTiming);
    std::span<const SrtLine> body(head + 1, next);
    if (next != lines.end() && !body.empty() && IsLabel(body.back(), *next, numbered)) {
      body = body.first(body.size() - 1);
    }
    ParseCue(*head, body, parsed);
    head = next;
  }
  return parsed;
}

std::string FormatSrt(const std::vector<TextCue>& cues) {
  std::string srt;
  int number = 0;
  for (const TextCue& cue : cues) {
    const std::string text = OneLine(cue.text);
    if (text.empty()) continue;
    srt += fmt::format("{}\n{} --> {}\n{}\n\n", ++number, FormatTime(cue.start_ms),
                       FormatTime(cue.end_ms), text);
  }
  return srt;
}

}  // namespace cineloom
