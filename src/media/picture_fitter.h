#pragma once

#include <optional>
#include <string>

#include "media/filter_graph.h"

namespace cineloom {

class Film;
class Media;

struct Canvas {
  enum class Use {
    kVideo,  // Limited-range BT.709.
    kStill,  // Full-range BT.601, as JPEG has it.
  };

  // Both even.
  int width = 0;
  int height = 0;
  Use use = Use::kVideo;
  // Leaves out the film's black bars.
  bool crop_bars = false;
};

// Makes a film's pictures look on a canvas as they would in a player: upright, with square pixels,
// tone-mapped if HDR, as 8-bit 4:2:0. They are centred on black and never stretched. `film` and
// `media` must outlive it.
class PictureFitter {
 public:
  PictureFitter(const Film& film, const Media& media, Canvas canvas)
      : film_(film), media_(media), canvas_(canvas) {}

  FramePtr Fit(const Picture& picture);

 private:
  std::string FiltersFor(const AVFrame& frame) const;

  const Film& film_;
  const Media& media_;
  Canvas canvas_;
  std::optional<FilterGraph> graph_;
  bool graph_interlaced_ = false;
};

}  // namespace cineloom
