#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inputs/timecode.h"

namespace cineloom {

// Seconds from a film's first picture.
struct SecondsRange {
  double start = 0;
  double end = 0;
};

// An event of an EDL, whose file does not say at what rate its timecodes run.
struct EdlTimes {
  Timecode source_in;
  Timecode source_out;
  Timecode record_in;
  Timecode record_out;
  // Frames of the source that play in a second, where that is not the usual number.
  std::optional<double> speed;
};

// One stretch of a cut, as a file gives it.
struct CutRange {
  // The file and line, for messages.
  std::string place;
  // What the file calls the film, the surest name first.
  std::vector<std::string> names;
  // Unless it has `edl`.
  SecondsRange seconds;
  std::optional<EdlTimes> edl;
  // Its times include the timecode of the film's first picture.
  bool on_timecode = false;
  // Where the user gives them. Otherwise they are the film's own.
  std::optional<double> rate;
  std::optional<Timecode> first_timecode;
};

// `rate` and `first_timecode` are the film's. Throws Error(kBadInput).
SecondsRange LocateRange(const CutRange& range, double rate, const Timecode& first_timecode);

// Reads 83.5, "83,5 s", 1:23.5 or 0:01:23.5.
std::optional<double> ParseSeconds(std::string_view text);

// The last part of a path or file URL from any system.
std::string MediaFileName(std::string_view location);

}  // namespace cineloom
