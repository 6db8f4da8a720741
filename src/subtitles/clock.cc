#include "subtitles/clock.h"

#include <string>

#include "text/scan.h"

namespace cineloom {
namespace {

struct ClockDigits {
  std::string_view hours = "0";
  std::string_view minutes;
  std::string_view seconds;
  std::string_view fraction;
};

ClockDigits TakeClockDigits(std::string_view& text) {
  ClockDigits clock;
  clock.minutes = TakeDigits(text);
  if (TakePrefix(text, ":")) clock.seconds = TakeDigits(text);
  if (TakePrefix(text, ":")) clock = {clock.minutes, clock.seconds, TakeDigits(text), {}};
  if (TakePrefix(text, ",") || TakePrefix(text, ".") || TakePrefix(text, "，")) {
    clock.fraction = TakeDigits(text);
  } else if (TakePrefix(text, ":")) {
    clock.fraction = TakeDigits(text);
    // Two digits here would count frames, at a rate that the file does not give.
    if (clock.fraction.size() != 3) return {};
  }
  return clock;
}

std::optional<int64_t> Milliseconds(const ClockDigits& clock) {
  if (clock.hours.empty() || clock.minutes.empty() || clock.seconds.empty()) return std::nullopt;
  const int64_t hours = DigitsValue(clock.hours);
  const int64_t minutes = DigitsValue(clock.minutes);
  const int64_t seconds = DigitsValue(clock.seconds);
  if (hours > 9999 || minutes > 59 || seconds > 59) return std::nullopt;
  std::string thousandths(clock.fraction);
  thousandths.resize(3, '0');
  return ((hours * 60 + minutes) * 60 + seconds) * 1000 + DigitsValue(thousandths);
}

}  // namespace

std::optional<int64_t> TakeLooseClock(std::string_view& text) {
  return Milliseconds(TakeClockDigits(text));
}

std::optional<int64_t> TakeWebVttClock(std::string_view& text) {
  const std::string_view whole = text;
  const ClockDigits clock = TakeClockDigits(text);
  const bool has_dot =
      whole.substr(0, whole.size() - text.size()).find('.') != std::string_view::npos;
  if (!has_dot || clock.minutes.size() != 2 || clock.seconds.size() != 2 ||
      clock.fraction.size() != 3) {
    return std::nullopt;
  }
  return Milliseconds(clock);
}

}  // namespace cineloom
