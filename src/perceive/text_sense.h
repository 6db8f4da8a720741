#pragma once

#include <memory>

#include "perceive/picture_sense.h"

namespace cineloom {

class Film;
class Range;
class Toolkit;

// Raise it with any change to the sightings, so that archives are made again.
inline constexpr int kTextVersion = 1;

// Fills Observed.text with the rows of bright text that stand still for a moment, by the toolkit's
// text_detection and text_recognition. Each starts within the range, and may end a little after it.
std::unique_ptr<PictureSense> MakeTextSense(const Film& film, const Range& range,
                                            const Toolkit& toolkit);

}  // namespace cineloom
