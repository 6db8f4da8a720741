#pragma once

#include <memory>

#include "perceive/picture_sense.h"

namespace cineloom {

class Toolkit;

inline constexpr int kObjectsVersion = 1;

// Finds people and things in the stills, and embeds the people. `toolkit` must outlive the result.
std::unique_ptr<PictureSense> MakeObjectSense(const Toolkit& toolkit);

}  // namespace cineloom
