#pragma once

#include <optional>
#include <vector>

#include "compute/plane.h"
#include "perceive/signature.h"
#include "schema/watch.pb.h"

namespace cineloom {

class Area;
class Film;
class Media;

// The black at a picture's edges; nothing if it is all black.
std::optional<Margins> MeasureMargins(const Plane& luma, bool full_range);

// Finds a film's black bars: the margins that nearly all of its pictures share.
class BarFinder {
 public:
  void Add(const Margins& margins) { seen_.push_back(margins); }
  Margins Bars() const;

 private:
  std::vector<Margins> seen_;
};

// The part inside the bars, in the frame that a viewer sees.
Area AreaInside(const Margins& bars, const Film& film, const Media& media);

// The signature of the part inside the bars.
Signature CropSignature(const Signature& whole, const Margins& bars);

}  // namespace cineloom
