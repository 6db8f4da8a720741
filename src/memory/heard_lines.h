#pragma once

#include <vector>

#include "memory/embeddings.h"

namespace cineloom {

class Memory;

// What the senses observed during one line.
struct HeardLine {
  // Of speech.
  float seconds = 0;
  // Empty when nothing was heard.
  Embedding voice;
  // The row of Memory.appearances whose face talks, if speech is heard and exactly one does; else
  // -1.
  int talker = -1;
  // The rows whose faces are in view and not seen to be silent.
  std::vector<int> suspects;
};

// One for each of Memory.lines.
std::vector<HeardLine> HearLines(const Memory& memory);

}  // namespace cineloom
