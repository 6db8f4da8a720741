#pragma once

#include <span>
#include <vector>

namespace cineloom {

inline constexpr int kFbankBands = 80;

// Kaldi's log mel energies, with a Hamming window and no dither. `samples` are 16 kHz mono, from -1
// to 1. Gives a row for each whole frame.
std::vector<float> Fbank(std::span<const float> samples);

}  // namespace cineloom
