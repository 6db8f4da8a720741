#pragma once

#include <cstdint>
#include <optional>

#include "media/nvdec.h"
#include "media/viewer.h"

namespace cineloom {

class Observed;

// One picture on its way past the senses.
class Glimpse {
 public:
  Glimpse(const Picture& picture, Viewer& viewer) : picture_(picture), viewer_(viewer) {}

  int64_t ticks() const { return picture_.ticks; }

  // These may cost a copy from the GPU or a conversion, so they are made only when asked for.
  const Picture& on_host() {
    if (!IsOnGpu(*picture_.frame)) return picture_;
    if (!downloaded_.frame) downloaded_ = {Download(*picture_.frame), picture_.ticks};
    return downloaded_;
  }

  const View& view() {
    if (!view_) view_ = viewer_.Look(on_host());
    return *view_;
  }

  // The same for a sense that only warps it. This one may be on the GPU.
  const View& view_to_warp() {
    if (!gpu_view_) gpu_view_ = viewer_.LookOnGpu(picture_);
    return gpu_view_ ? *gpu_view_ : view();
  }

  // The picture differs sharply from the one before, so a shot may start here.
  bool jump = false;
  // It may become a key frame. Nearly every shot has such a picture, and they come every 2 s.
  bool still = false;

 private:
  const Picture& picture_;
  Viewer& viewer_;
  Picture downloaded_;
  std::optional<View> view_;
  std::optional<View> gpu_view_;
};

// Looks at one range of a film. What it finds must depend on that range alone.
class PictureSense {
 public:
  virtual ~PictureSense() = default;

  // How many pictures after the range it needs. They come through See, like the others.
  virtual int lookahead() const { return 0; }

  // Whether it must see the picture of that time even if shots can be found without it. The answer
  // must not depend on what it has seen.
  virtual bool Insists(int64_t /*ticks*/) const { return true; }

  virtual void See(Glimpse& glimpse) = 0;

  // Appends what it found to its own tables.
  virtual void Finish(Observed& observed) = 0;
};

}  // namespace cineloom
