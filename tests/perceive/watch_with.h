#pragma once

#include "media/video_reader.h"
#include "perceive/picture_sense.h"
#include "schema/memory.pb.h"
#include "schema/unit.pb.h"

namespace cineloom {

// Shows a sense a range of a probed film and the pictures that it wants after it.
inline void WatchWith(PictureSense& sense, const Memory& probed, const Range& range,
                      Observed& observed) {
  VideoReader reader(probed.film(), probed.media());
  Viewer viewer(probed.film(), probed.media());
  reader.Seek(range.start_ticks(), probed.film().duration_ticks());
  int ahead = 0;
  while (const std::optional<Picture> picture = reader.Next()) {
    if (picture->ticks >= range.end_ticks() && ++ahead > sense.lookahead()) break;
    Glimpse glimpse(*picture, viewer);
    sense.See(glimpse);
  }
  sense.Finish(observed);
}

// Frames of a film with a constant rate.
inline int64_t TicksOfFrame(const Memory& probed, int64_t frame) {
  return frame * probed.film().ticks_per_second() * probed.media().rate_den() /
         probed.media().rate_num();
}

inline Range RangeOfFrames(const Memory& probed, int64_t begin, int64_t end) {
  Range range;
  range.set_start_ticks(TicksOfFrame(probed, begin));
  range.set_end_ticks(TicksOfFrame(probed, end));
  return range;
}

}  // namespace cineloom
