#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cineloom {

// Beams cost about twice as much, and often leave out punctuation, but loop far less.
enum class Search { kGreedy, kBeams };

struct HeardToken {
  // Bytes: a token may hold part of a character.
  std::string text;
  // When it has been said, from the start of the sound.
  int64_t end_ms = 0;
  float log_probability = 0;
};

// What Whisper made of one window of sound.
struct Hearing {
  std::vector<HeardToken> tokens;
  // Whisper's own code, such as "en" or "yue".
  std::string language;
  // The probability that nobody speaks.
  float no_speech = 0;
  // The decoder ran out of room before the sound ended.
  bool cut_short = false;
};

}  // namespace cineloom
