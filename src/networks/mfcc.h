#pragma once

#include <span>
#include <vector>

namespace cineloom {

inline constexpr int kMfccCoefficients = 13;

// The cepstra that LR-ASD takes, which are python_speech_features' defaults. `samples` are 16 kHz
// mono, from -1 to 1. Gives a row for every 10 ms that has begun; the last frames are padded with
// silence.
std::vector<float> Mfcc(std::span<const float> samples);

}  // namespace cineloom
