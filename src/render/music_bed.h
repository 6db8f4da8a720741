#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "media/sound_file.h"
#include "render/swell.h"
#include "timeline/dressing.h"

namespace cineloom {

// Music that lasts as long as the video: looped or trimmed, faded at its ends, and ducked.
class MusicBed {
 public:
  using Spans = std::vector<std::pair<int64_t, int64_t>>;

  // Lengths and `speech`, which is ordered by start, are in samples of the video. Throws
  // Error(kBadInput) if the file is gone, has changed, or has no sound from its offset on.
  MusicBed(const Music& music, int64_t length, const Spans& speech);

  // Of the part that is played, before any ducking.
  double lufs() const { return lufs_; }
  // The share of its power that ducking leaves, over the whole video.
  double UnduckedShare() const;

  // Adds the music from sample `at` on. Each call goes on from the last.
  void AddTo(std::span<float> mix, int64_t at, float gain);

 private:
  // One time through the piece.
  struct Pass {
    Pass(const Music& music, Swell shape);

    SoundFile file;
    Swell swell;
  };

  void PlanLoop(int64_t audible, int64_t whole);
  float DuckingAt(int64_t sample);

  const Music& music_;
  int64_t length_;
  double lufs_ = 0;
  Spans ducks_;
  size_t duck_ = 0;
  // Passes start this far apart, and the first has this shape.
  int64_t period_ = 0;
  Swell first_;
  int64_t started_ = 0;
  std::list<Pass> passes_;
  std::vector<float> samples_;
  std::vector<float> sum_;
};

}  // namespace cineloom
