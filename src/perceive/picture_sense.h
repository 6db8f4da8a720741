#pragma once

#include <cstdint>
#include <optional>

#include "media/viewer.h"

namespace cineloom {

class Observed;

// One picture on its way past the senses.
class Glimpse {
 public:
  Glimpse(const Picture& picture, Viewer& viewer) : picture_(picture), viewer_(viewer) {}

  int64_t ticks() const { return picture_.ticks; }

  // Some films must be converted for this, so it is done only when a sense asks.
  const View& view() {
    if (!view_) view_ = viewer_.Look(picture_);
    return *view_;
  }

  // The picture differs sharply from the one before, so a shot may start here.
  bool jump = false;
  // It may become a key frame. Nearly every shot has such a picture, and they come every 2 s.
  bool still = false;

 private:
  const Picture& picture_;
  Viewer& viewer_;
  std::optional<View> view_;
};

// Looks at one range of a film. What it finds must depend on that range alone.
class PictureSense {
 public:
  virtual ~PictureSense() = default;

  // How many pictures after the range it needs. They come through See, like the others.
  virtual int lookahead() const { return 0; }

  virtual void See(Glimpse& glimpse) = 0;

  // Appends what it found to its own tables.
  virtual void Finish(Observed& observed) = 0;
};

}  // namespace cineloom
