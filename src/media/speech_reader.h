#pragma once

#include <cstdint>
#include <vector>

#include "base/time.h"
#include "media/audio_reader.h"

namespace cineloom {

// Every model of speech takes mono at this rate, from -1 to 1.
inline constexpr int kSpeechRate = 16000;
inline constexpr Rational kSpeechSampleTime{1, kSpeechRate};

// Gives stretches of a film's sound as models of speech take it. `film` and `media` must outlive
// it.
class SpeechReader {
 public:
  SpeechReader(const Film& film, const Media& media);

  // Samples count from the first picture. Reading on from the last call costs no seek.
  std::vector<float> Read(int64_t first_sample, int64_t count);

 private:
  const Film& film_;
  AudioReader reader_;
  int64_t next_sample_ = -1;
  // The mono sound around `next_sample_` that the low-pass filter has yet to pass.
  std::vector<float> held_;
};

}  // namespace cineloom
