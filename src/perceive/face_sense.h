#pragma once

#include <memory>

#include "perceive/picture_sense.h"

namespace cineloom {

class Memory;
class Range;
class Toolkit;

inline constexpr int kFacesVersion = 1;
inline constexpr int kLipsVersion = 1;

// Finds faces a few times a second, and embeds the best view of each from time to time. With
// `heard`, it reads their lips during its speech. The arguments must outlive the result.
std::unique_ptr<PictureSense> MakeFaceSense(const Memory& probed, const Range& range,
                                            const Toolkit& toolkit, const Observed* heard);

}  // namespace cineloom
