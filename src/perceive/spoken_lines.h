#pragma once

#include <span>
#include <string>
#include <vector>

#include "perceive/speech_windows.h"
#include "perceive/spoken_words.h"

namespace cineloom {

struct SpokenLine {
  // On the film's clock.
  SoundSpan span;
  std::string text;
};

// Breaks the words of a window at pauses, after sentences, and where a line would grow too long.
// Leaves out lines that Whisper has probably invented. The lines ascend and do not overlap.
std::vector<SpokenLine> LinesOf(std::span<const SpokenWord> words,
                                std::span<const SpeechClip> window);

}  // namespace cineloom
