#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cineloom {

// A frame's SMPTE label. It is a time only together with a frame rate.
struct Timecode {
  int whole_seconds = 0;
  int frame = 0;
  // It counts only at 29.97 and 59.94 frames a second.
  bool drop_frame = false;
};

// Reads 01:00:12:05, in which a semicolon, comma or dot marks drop frame.
std::optional<Timecode> ParseTimecode(std::string_view text);

// Frames since 00:00:00:00. Throws Error(kBadInput) if the rate has no such label.
int64_t FramesOf(const Timecode& timecode, double rate);

// The label of a frame, which FramesOf turns back. Labels start again after 24 hours.
std::string FormatTimecode(int64_t frames, double rate, bool drop_frame);

// Whether timecodes at that rate can be drop frame.
bool MayDropFrames(double rate);

// 24000/1001 for 23.976 or 23.98, and likewise for the other NTSC rates.
double ExactRate(double rate);

}  // namespace cineloom
