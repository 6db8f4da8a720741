#pragma once

#include "perceive/frame_window.h"

namespace cineloom {

// The longest that a flash stays at full strength.
inline constexpr double kFlashSeconds = 0.17;

// Marks the frames of a flash that ends just before the window's newest frame. Call it after every
// Push.
void MarkFlashes(FrameWindow& window);

}  // namespace cineloom
