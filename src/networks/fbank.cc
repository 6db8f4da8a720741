#include "networks/fbank.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "networks/spectrum.h"

namespace cineloom {
namespace {

SoundFrame HammingWindow() {
  SoundFrame window;
  for (int i = 0; i < kFrameSamples; ++i) {
    window[i] =
        static_cast<float>(0.54 - 0.46 * std::cos(2 * std::numbers::pi * i / (kFrameSamples - 1)));
  }
  return window;
}

}  // namespace

std::vector<float> Fbank(std::span<const float> samples) {
  static const MelFilters filters(kFbankBands, 20, MelFilters::Sides::kStraightInMels);
  static const SoundFrame window = HammingWindow();

  std::vector<float> rows;
  for (size_t start = 0; start + kFrameSamples <= samples.size(); start += kHopSamples) {
    const auto raw = samples.subspan(start, kFrameSamples);
    const float mean = std::accumulate(raw.begin(), raw.end(), 0.0F) / kFrameSamples;
    SoundFrame frame;
    for (int i = 0; i < kFrameSamples; ++i) {
      const float before = raw[std::max(i - 1, 0)] - mean;
      frame[i] = kSampleScale * window[i] * (raw[i] - mean - kPreEmphasis * before);
    }
    std::array<float, kFbankBands> energies{};
    filters.Apply(PowerSpectrum(frame), energies);
    for (const float energy : energies)
      rows.push_back(std::log(std::max(energy, std::numeric_limits<float>::epsilon())));
  }
  return rows;
}

}  // namespace cineloom
