#pragma once

#include <vector>

#include "memory/heard_lines.h"

namespace cineloom {

// Some lines of one voice.
struct Voice {
  std::vector<int> lines;
  float seconds = 0;
  // Their mean.
  Embedding print;
};

// Runs k-means from these groups of lines, each of which has a voice, over the same lines. A group
// may come out empty.
std::vector<Voice> SettleVoices(const std::vector<HeardLine>& lines,
                                const std::vector<std::vector<int>>& groups);

// Groups the lines by voice alone, the most heard first. Lines that fit no group are left out.
std::vector<Voice> GroupVoices(const std::vector<HeardLine>& lines, float threshold);

}  // namespace cineloom
