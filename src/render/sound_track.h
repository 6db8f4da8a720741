#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "render/film_sound.h"
#include "render/music_bed.h"

namespace cineloom {

// All that the video sounds: films and music, levelled, faded, and kept from clipping.
class SoundTrack {
 public:
  // Measures the films and the music first.
  SoundTrack(const Schedule& schedule, const Dressing& dressing, const Checkpoint& checkpoint);

  // The next `count` sample pairs. Valid until the next call.
  std::span<const float> Next(int64_t count);

 private:
  std::vector<float> MixBlock();
  void LimitBlock();

  std::optional<FilmSound> films_;
  std::optional<MusicBed> music_;
  float music_gain_ = 1;
  // Makes up for what the music adds to the loudness.
  float trim_ = 1;
  Swell fades_;
  int64_t mixed_ = 0;
  // The limiter looks one block ahead.
  std::vector<float> ahead_;
  float limit_ = 1;
  std::vector<float> ready_;
  int64_t given_ = 0;
};

}  // namespace cineloom
