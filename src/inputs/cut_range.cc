#include "inputs/cut_range.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

SecondsRange EdlSeconds(const EdlTimes& times, double rate) {
  const auto at = [&](const Timecode& timecode) {
    return static_cast<double>(FramesOf(timecode, rate)) / rate;
  };
  const double start = at(times.source_in);
  if (!times.speed) return {start, at(times.source_out)};
  // Editors disagree on the source's out point after a change of speed.
  const double played = (at(times.record_out) - at(times.record_in)) * *times.speed / rate;
  if (played < 0) return {start + played + 1 / rate, start + 1 / rate};
  return {start, start + std::max(played, 1 / rate)};
}

std::string Unescaped(std::string_view url) {
  std::string text;
  while (!url.empty()) {
    unsigned char byte = 0;
    const bool escape = url.size() > 2 && url.front() == '%' &&
                        std::from_chars(&url[1], &url[2] + 1, byte, 16).ptr == &url[2] + 1;
    text += escape ? static_cast<char>(byte) : url.front();
    url.remove_prefix(escape ? 3 : 1);
  }
  return text;
}

}  // namespace

SecondsRange LocateRange(const CutRange& range, double rate, const Timecode& first_timecode) {
  const double counted_at = range.rate.value_or(rate);
  const SecondsRange seconds = range.edl ? EdlSeconds(*range.edl, counted_at) : range.seconds;
  if (!range.on_timecode) return seconds;
  const double origin =
      static_cast<double>(FramesOf(range.first_timecode.value_or(first_timecode), counted_at)) /
      counted_at;
  return {seconds.start - origin, seconds.end - origin};
}

std::optional<double> ParseSeconds(std::string_view text) {
  if (text.ends_with('s')) text.remove_suffix(1);
  std::string number(Trim(text));
  // 1,234 may mean a thousand and more.
  if (number.find(':') == std::string::npos && number.size() > 4 && number.end()[-4] == ',')
    return std::nullopt;
  std::ranges::replace(number, ',', '.');
  const std::vector<std::string_view> parts = Split(number, ':');
  if (parts.size() > 3) return std::nullopt;
  double seconds = 0;
  for (const std::string_view& part : parts) {
    double value = 0;
    const auto [end, error] = std::from_chars(part.begin(), part.end(), value);
    const bool fits = (parts.size() == 1 || !std::signbit(value)) &&
                      (&part == &parts.front() || value < 60) &&
                      (&part == &parts.back() || value == std::floor(value));
    if (error != std::errc() || end != part.end() || !std::isfinite(value) || !fits)
      return std::nullopt;
    seconds = seconds * 60 + value;
  }
  if (!std::isfinite(seconds)) return std::nullopt;
  return seconds;
}

std::string MediaFileName(std::string_view location) {
  const bool is_url = location.starts_with("file:") || location.find("://") != std::string::npos;
  const std::string path = is_url ? Unescaped(location) : std::string(location);
  return CleanText(path.substr(path.find_last_of("/\\") + 1));
}

}  // namespace cineloom
