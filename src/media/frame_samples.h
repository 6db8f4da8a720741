#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "media/picture.h"

namespace cineloom {

class Film;
class Media;

// The times of `most` evenly spaced frames from the first to the last, or of all if there are
// fewer.
std::vector<int64_t> SpreadFrames(const Film& film, const Media& media, int most);

// Visits the picture that is shown at each of the ascending times, and decodes none twice. Throws
// Error(kBadInput) if there is none.
void VisitFrames(const Film& film, const Media& media, std::span<const int64_t> ticks,
                 const std::function<void(const Picture&)>& visit);

}  // namespace cineloom
