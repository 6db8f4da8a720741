#pragma once

#include <cstdint>
#include <span>

namespace cineloom {

class Ambience;

// Raise it when the same sound would give other levels.
inline constexpr int kAmbienceVersion = 1;

// The sound of one row of Observed.ambience.
inline constexpr int64_t kAmbienceMs = 1024;
inline constexpr int kAmbienceBands = 12;
// No level lies further below full scale.
inline constexpr float kSilenceDecibels = 100;

// Fills the levels with what stays in 16 kHz mono between words and knocks: the room, the weather,
// the music. `samples` lasts kAmbienceMs.
void MeasureAmbience(std::span<const float> samples, Ambience& out);

}  // namespace cineloom
