#pragma once

#include <string>
#include <vector>

#include "networks/pixels.h"

namespace cineloom {

class Memory;

// A row of text for the whole of its stay, however often it was read.
struct TextRow {
  int64_t start_ticks = 0;
  int64_t end_ticks = 0;
  // In shares of the picture's height, across as well as down.
  Box box;
  // The reading that agrees best with the others.
  std::string text;
  // Its letters and digits, folded.
  std::u32string key;
};

// The picture's width over its height.
float AspectOf(const Memory& memory);

// Mends what the recogniser cannot see: how many dots are in a row of them, and whether a bare
// stroke is "l" or "I".
std::string MendReading(const std::string& text);

// Joins the sightings of Observed.text across seams, lapses and misreadings. Leaves out what is
// there too long or too often to be speech, and clocks. The rows ascend by start.
std::vector<TextRow> PassingRows(const Memory& memory);

}  // namespace cineloom
