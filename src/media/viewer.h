#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "compute/plane.h"
#include "media/picture_fitter.h"
#include "media/plane_reader.h"

namespace cineloom {

// A picture as a viewer sees it. Copies are cheap, and each keeps the pixels alive.
struct View {
  YuvPlanes planes;
  std::shared_ptr<const AVFrame> frame;
};

// Gives a film's pictures upright, with square pixels and in 8 bits, all at one size. Most are
// viewed in place. `film` and `media` must outlive it.
class Viewer {
 public:
  Viewer(const Film& film, const Media& media);

  // Of a picture in the host's memory.
  View Look(const Picture& picture);

  // Nothing unless the picture is on the GPU, and is as a viewer sees it already.
  std::optional<View> LookOnGpu(const Picture& picture) const;

 private:
  bool NeedsFitting(const AVFrame& frame) const;

  const Media& media_;
  Canvas canvas_;
  PictureFitter fitter_;
};

}  // namespace cineloom
