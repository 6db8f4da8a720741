#pragma once

#include <cstdint>
#include <memory>

#include "render/reel.h"
#include "render/schedule.h"

namespace cineloom {

// The clips' pictures, with their transitions. It has at most two films open.
class PictureTrack {
 public:
  explicit PictureTrack(const Schedule& schedule);

  // Frames must ascend. Those before the first clip give its first picture.
  FramePtr At(int64_t frame);

 private:
  // Plays clips `first` to `last`, which follow each other in their film, without a seek.
  struct Deck {
    std::unique_ptr<Reel> reel;
    size_t first = 1;
    size_t last = 0;

    bool Holds(size_t clip) const { return first <= clip && clip <= last; }
  };

  void Load(Deck& deck, size_t first) const;
  const AVFrame& PictureOf(Deck& deck, size_t clip, int64_t frame) const;

  const Schedule& schedule_;
  // The latest clip to have appeared. `outgoing_` is used only during its transition.
  size_t clip_ = 0;
  Deck current_;
  Deck outgoing_;
};

}  // namespace cineloom
