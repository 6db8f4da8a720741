#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cineloom {

// Of one file, or of the streams of one film. A feature film has 2000 cues of 40 bytes.
inline constexpr size_t kMaxCues = 200'000;
inline constexpr size_t kMaxCueBytes = 10'000;

struct TextCue {
  int64_t start_ms = 0;
  int64_t end_ms = 0;
  // Plain UTF-8 on one line, without markup.
  std::string text;
  // The speaker as the file gives it; empty when it gives none.
  std::string voice;

  bool operator==(const TextCue&) const = default;
};

// What one subtitle file holds.
struct TimedText {
  // Ordered by start; each has text and a positive length.
  std::vector<TextCue> cues;
  // From the file's own header; empty when it has none.
  std::string language;
  // Each names the file.
  std::vector<std::string> warnings;
};

}  // namespace cineloom
