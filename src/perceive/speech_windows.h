#pragma once

#include <span>
#include <vector>

#include "perceive/speech_segmenter.h"

namespace cineloom {

// A span of speech as Whisper hears it. A window is the sound of some clips, end to end.
struct SpeechClip {
  SoundSpan speech;
  // With margins, since the detector often misses the edge of a word. No two clips share any.
  SoundSpan sound;
};

inline constexpr int64_t kLongestWindowMs = 29000;

std::vector<SpeechClip> ClipsOf(std::span<const SoundSpan> speech, int64_t film_length_ms);

// How many clips to take for a window of at most `longest_ms`; at least one. Where not all fit, it
// ends at the longest pause of its last third.
size_t ClipsInWindow(std::span<const SpeechClip> clips, int64_t longest_ms);

}  // namespace cineloom
