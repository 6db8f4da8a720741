#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "media/picture_fitter.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"
#include "timeline/timeline.h"

namespace cineloom {

// The memory of each film that a timeline uses, by id.
using Sources = std::map<std::string, Memory>;

// A clip, with its place in the video.
struct PlacedClip {
  const Memory* source = nullptr;
  // In the film's ticks.
  int64_t start_ticks = 0;
  int64_t end_ticks = 0;
  int64_t first_frame = 0;
  int64_t frames = 0;
  // It goes on where the clip before it stopped, so their sound runs on unbroken.
  bool continues = false;
  // The transition into it, which takes this many frames on each side of the cut. A cut takes none.
  Transition::Style style = Transition::Style::kCut;
  int64_t reach = 0;

  Rational Tick() const { return TickOf(source->film()); }
  int64_t EndFrame() const { return first_frame + frames; }
  // For how many frames on each side of the cut it plays together with the clip before it.
  int64_t Overlap() const { return style == Transition::Style::kFade ? 0 : reach; }
};

// The shape and rate of a video, and which frames each clip fills. Those before the first clip's
// show the cover.
struct Schedule {
  Canvas canvas;
  // Frames a second.
  Rational rate;
  std::vector<PlacedClip> clips;

  Time At(int64_t frame) const { return {frame, rate.Inverse()}; }
  int64_t FramesIn(const Time& length) const { return length.In(rate.Inverse()); }
  int64_t Frames() const { return clips.back().EndFrame(); }
  // The moment of the clip's film for a frame of the video, which may lie outside the clip.
  int64_t TicksAt(const PlacedClip& clip, int64_t frame) const;
};

// Throws Error(kBadInput) for a clip that its film does not hold. The result points into `sources`.
// A `draft` is small.
Schedule MakeSchedule(const Timeline& timeline, const Sources& sources, bool draft = false);

}  // namespace cineloom
