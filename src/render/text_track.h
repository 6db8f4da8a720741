#pragma once

#include <cstdint>
#include <list>
#include <string>
#include <vector>

#include "render/lettering.h"
#include "render/schedule.h"

namespace cineloom {

// The title, the clips' texts and burnt-in subtitles. Each is set only while it shows.
class TextTrack {
 public:
  TextTrack(const Timeline& timeline, const Schedule& schedule, Typesetter& typesetter);

  // Frames must ascend.
  void PaintOn(AVFrame& picture, int64_t frame);

 private:
  struct ScreenText {
    std::string text;
    TextStyle style;
    int64_t first_frame = 0;
    int64_t end_frame = 0;
    // It fades in and out over this many frames.
    int64_t fade = 0;
    // The gain of the picture behind it.
    double backdrop = 1;
  };

  void Add(const Schedule& schedule, const ClipText& text, int64_t clip_frame);

  Typesetter& typesetter_;
  // Ordered by first frame.
  std::vector<ScreenText> texts_;
  size_t next_ = 0;
  std::list<std::pair<const ScreenText*, Lettering>> showing_;
};

}  // namespace cineloom
