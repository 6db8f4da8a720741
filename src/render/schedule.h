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

  Rational Tick() const { return TickOf(source->film()); }
};

// The shape and rate of a video, and which frames each clip fills.
struct Schedule {
  Canvas canvas;
  // Frames a second.
  Rational rate;
  std::vector<PlacedClip> clips;

  Time At(int64_t frame) const { return {frame, rate.Inverse()}; }
  int64_t Frames() const { return clips.back().first_frame + clips.back().frames; }
};

// Throws Error(kBadInput) for a clip that its film does not hold. The result points into `sources`.
Schedule MakeSchedule(const Timeline& timeline, const Sources& sources);

}  // namespace cineloom
