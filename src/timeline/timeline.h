#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/time.h"
#include "timeline/dressing.h"

namespace cineloom {

// A stretch of one shot.
struct Clip {
  // Unique in its timeline, and kept when clips move.
  std::string id;
  std::string film;
  // For information: shot numbers can change when a film is analysed again, times cannot.
  int shot = 0;
  // On frame boundaries of the film, or within a picture that it holds. Both have the same base.
  Time start;
  Time end;
  // The part of the instruction that the clip serves.
  std::string stage;
  // What in the footage shows that it belongs there.
  std::string evidence;
  Transition transition = {};
  std::vector<ClipText> texts = {};  // NOLINT(readability-redundant-member-init): may be left out.

  Time Length() const { return {end.ticks - start.ticks, start.base}; }
  bool operator==(const Clip&) const = default;
};

struct Timeline {
  // In playing order.
  std::vector<Clip> clips;
  // The fingerprint of each film that the clips use, by id.
  std::map<std::string, std::string> fingerprints;
  Dressing dressing = {};

  // When the first clip starts: after the cover's card, if the video opens with one.
  Time Lead() const { return dressing.cover.opens ? dressing.cover.length : kNoTime; }

  // Of the video, with that card.
  double Seconds() const {
    double total = Lead().Seconds();
    for (const Clip& clip : clips) total += clip.Length().Seconds();
    return total;
  }
  bool operator==(const Timeline&) const = default;
};

}  // namespace cineloom
