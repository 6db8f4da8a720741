#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "networks/hearing.h"

namespace cineloom {

// A word with its punctuation. In a script without spaces, a character or a few.
struct SpokenWord {
  // Valid UTF-8, with the space that comes before it.
  std::string text;
  // From the start of the sound. A pause before the word may be part of it.
  int64_t start_ms = 0;
  int64_t end_ms = 0;
  // Of its tokens.
  float log_probability = 0;
  int tokens = 0;
  // It follows a dash or arrows, with which Whisper marks another speaker.
  bool new_turn = false;
};

// Leaves out notes on other sounds, such as "[Music]", and lyrics between musical signs.
std::vector<SpokenWord> WordsOf(const Hearing& hearing);

// Cuts a phrase that comes many times in a row down to one. False if there was none.
bool RemoveLoops(std::vector<SpokenWord>& words);

}  // namespace cineloom
