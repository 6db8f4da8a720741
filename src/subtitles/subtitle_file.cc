#include "subtitles/subtitle_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>
#include <tuple>
#include <utility>

#include "subtitles/ass.h"
#include "subtitles/srt.h"
#include "subtitles/webvtt.h"
#include "text/language.h"
#include "text/scan.h"
#include "text/strings.h"
#include "text/text_file.h"

namespace cineloom {
namespace {

// A drawing in an ASS script is one line.
constexpr size_t kMaxSubtitleLineBytes = size_t{1} << 20;

void RequireShortLines(const TextFile& file) {
  std::string_view rest = file.text();
  for (int number = 1; !rest.empty(); ++number) {
    if (TakeField(rest, '\n').size() > kMaxSubtitleLineBytes)
      file.Fail(number, "the line is over 1 MiB long, the limit");
  }
}

ParsedCues Parse(const TextFile& file) {
  RequireShortLines(file);
  if (Trim(file.text()).empty()) file.Fail(0, "it is empty");
  if (IsWebVtt(file.text())) return ParseWebVtt(file.text());
  if (IsAss(file.text())) return ParseAss(file.text());
  if (IsSrt(file.text())) return ParseSrt(file.text());
  file.Fail(0,
            "it is not SRT, WebVTT or ASS subtitles: no line has times such as "
            "00:00:02,000 --> 00:00:03,500");
}

std::string BrokenCuesWarning(const TextFile& file, std::vector<int> lines) {
  std::ranges::sort(lines);
  const auto shown = std::span(lines).first(std::min<size_t>(lines.size(), 10));
  return fmt::format("{0}: skipped {1} cue{2} with missing or impossible times, at line{2} {3}{4}",
                     file.name(), lines.size(), lines.size() == 1 ? "" : "s",
                     fmt::join(shown, ", "), shown.size() < lines.size() ? ", ..." : "");
}

}  // namespace

TimedText ReadSubtitleFile(const std::filesystem::path& path, std::string_view language) {
  const TextFile file(path, ErrorKind::kBadInput, language);
  ParsedCues parsed = Parse(file);
  if (parsed.overlong_line > 0)
    file.Fail(parsed.overlong_line,
              fmt::format("the cue has over {} bytes, the limit", kMaxCueBytes));
  if (parsed.excess_line > 0)
    file.Fail(parsed.excess_line, fmt::format("it has over {} cues, the limit", kMaxCues));
  std::ranges::stable_sort(parsed.cues, {}, &TextCue::start_ms);

  TimedText result;
  // Styled scripts draw one line several times, in layers.
  std::set<std::tuple<int64_t, int64_t, std::string_view, std::string_view>> seen;
  for (const TextCue& cue : parsed.cues) {
    if (seen.emplace(cue.start_ms, cue.end_ms, cue.text, cue.voice).second) {
      result.cues.push_back(cue);
    }
  }
  result.language = NormaliseLanguage(parsed.language);
  if (std::string warning = file.EncodingWarning(); !warning.empty()) {
    result.warnings.push_back(std::move(warning));
  }
  if (!parsed.broken_lines.empty()) {
    result.warnings.push_back(BrokenCuesWarning(file, parsed.broken_lines));
  }
  return result;
}

}  // namespace cineloom
