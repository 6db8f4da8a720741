#pragma once

#include <cstdint>
#include <optional>

#include "media/deinterlacer.h"
#include "media/picture_fitter.h"
#include "media/video_reader.h"

namespace cineloom {

class Memory;

// An open film, which gives the pictures of one range after another, fitted to a canvas.
class Reel {
 public:
  Reel(const Memory& source, const Canvas& canvas);

  const Memory& source() const { return source_; }

  // Throws Error(kBadInput) if the film has no picture there.
  void Cue(int64_t start_ticks, int64_t end_ticks);

  // The picture shown at that moment, or else the range's nearest. Moments must ascend.
  const AVFrame& At(int64_t ticks);

 private:
  const Memory& source_;
  VideoReader reader_;
  PictureFitter fitter_;
  std::optional<Deinterlacer> pictures_;
  std::optional<Picture> next_;
  FramePtr shown_;
};

}  // namespace cineloom
