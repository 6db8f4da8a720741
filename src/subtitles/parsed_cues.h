#pragma once

#include <algorithm>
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
  // Where the first cue past kMaxCues is, and the first over kMaxCueBytes; else 0. Neither is kept.
  int excess_line = 0;
  int overlong_line = 0;

  // Takes the cues that the timing on `line` gave. Text that is never shown counts as broken.
  void Add(int line, const std::vector<TextCue>& more) {
    const auto is_overlong = [](const TextCue& cue) {
      return cue.text.size() + cue.voice.size() > kMaxCueBytes;
    };
    if (!more.empty() && more.front().end_ms <= more.front().start_ms) {
      broken_lines.push_back(line);
    } else if (std::ranges::any_of(more, is_overlong)) {
      if (overlong_line == 0) overlong_line = line;
    } else if (cues.size() + more.size() > kMaxCues) {
      if (excess_line == 0) excess_line = line;
    } else {
      cues.insert(cues.end(), more.begin(), more.end());
    }
  }
};

}  // namespace cineloom
