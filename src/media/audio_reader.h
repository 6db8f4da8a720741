#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "base/time.h"

namespace cineloom {

class Film;
class Media;

// All sound is handled at this rate, as interleaved stereo floats.
inline constexpr int kSampleRate = 48000;
inline constexpr int kChannels = 2;
inline constexpr Rational kSampleTime{1, kSampleRate};

// Decodes a film's main sound track, placed by its timestamps. Gaps, a late start, an early end and
// a film without sound all read as silence. `film` and `media` must outlive it.
class AudioReader {
 public:
  AudioReader(const Film& film, const Media& media);
  ~AudioReader();

  void Seek(int64_t ticks);

  // Fills `samples` with the sound that comes next.
  void Read(std::span<float> samples);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace cineloom
