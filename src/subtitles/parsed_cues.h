#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "subtitles/timed_text.h"

namespace cineloom {

struct CueTiming {
  int64_t start_ms = 0;
  int64_t end_ms = 0;
};

// What the parser of one format finds, in the order of the file.
struct ParsedCues {
  std::vector<TextCue> cues;
  // Where the cues that had to be skipped are.
  std::vector<int> broken_lines;
  // As the header gives it.
  std::string language;

  // Takes the cues that the timing on `line` gave. Text that is never shown counts as broken.
  void Add(int line, const std::vector<TextCue>& more) {
    if (!more.empty() && more.front().end_ms <= more.front().start_ms) {
      broken_lines.push_back(line);
    } else {
      cues.insert(cues.end(), more.begin(), more.end());
    }
  }
};

}  // namespace cineloom
