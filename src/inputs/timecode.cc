#include "inputs/timecode.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "text/scan.h"

namespace cineloom {

std::optional<Timecode> ParseTimecode(std::string_view text) {
  std::array<int, 4> parts{};
  bool drop_frame = false;
  for (size_t i = 0; i < parts.size(); ++i) {
    const std::string_view mark = TakeAnyOf(text, ":;,.");
    const std::string_view digits = TakeDigits(text);
    if (mark.size() != (i == 0 ? 0U : 1U) || digits.empty() || digits.size() > 3)
      return std::nullopt;
    drop_frame = drop_frame || (i > 0 && mark != ":");
    parts.at(i) = DigitsValue(digits);
  }
  const auto [hours, minutes, seconds, frame] = parts;
  if (!text.empty() || minutes > 59 || seconds > 59) return std::nullopt;
  return Timecode{(hours * 60 + minutes) * 60 + seconds, frame, drop_frame};
}

int64_t FramesOf(const Timecode& timecode, double rate) {
  const int64_t labels = std::llround(rate);
  if (timecode.frame >= labels) {
    throw Error(
        ErrorKind::kBadInput,
        fmt::format("a timecode ends in {}, which cannot be at {:.5g} frames a second; give "
                    "the reference its \"rate\"",
                    timecode.frame, rate));
  }
  const int64_t dropped = timecode.drop_frame && labels % 30 == 0 ? labels / 15 : 0;
  const int64_t minutes = timecode.whole_seconds / 60;
  return timecode.whole_seconds * labels + timecode.frame - dropped * (minutes - minutes / 10);
}

std::string FormatTimecode(int64_t frames, double rate, bool drop_frame) {
  const int64_t labels = std::llround(rate);
  const int64_t dropped = drop_frame ? labels / 15 : 0;
  const int64_t minute = 60 * labels - dropped;
  // The first minute of every ten drops nothing.
  const int64_t ten_minutes = 10 * minute + dropped;
  const int64_t short_minutes =
      9 * (frames / ten_minutes) + std::max<int64_t>(frames % ten_minutes - dropped, 0) / minute;
  const int64_t label = frames + dropped * short_minutes;
  const int64_t seconds = label / labels;
  return fmt::format("{:02}:{:02}:{:02}{}{:02}", seconds / 3600 % 24, seconds / 60 % 60,
                     seconds % 60, drop_frame ? ';' : ':', label % labels);
}

bool MayDropFrames(double rate) {
  const int64_t labels = std::llround(rate);
  return (labels == 30 || labels == 60) && ExactRate(rate) == std::round(rate) * 1000 / 1001;
}

double ExactRate(double rate) {
  const double ntsc = std::round(rate) * 1000 / 1001;
  return std::abs(rate - ntsc) < ntsc / 4000 ? ntsc : rate;
}

}  // namespace cineloom
