#pragma once

#include <array>
#include <span>
#include <vector>

// What the features of sound share. All take 16 kHz mono, in frames of 25 ms every 10 ms.

namespace cineloom {

inline constexpr int kSoundRate = 16000;
inline constexpr int kFrameSamples = 400;
inline constexpr int kHopSamples = 160;
inline constexpr int kFftSize = 512;
// The networks were trained on 16-bit samples.
inline constexpr float kSampleScale = 32768;
inline constexpr float kPreEmphasis = 0.97F;

using SoundFrame = std::array<float, kFrameSamples>;
using Spectrum = std::array<float, kFftSize / 2 + 1>;

// The squared magnitudes of the frame's transform. Thread-safe.
Spectrum PowerSpectrum(const SoundFrame& frame);

inline constexpr int kLongFftSize = 1024;
using LongSpectrum = std::array<float, kLongFftSize / 2 + 1>;

// For comparing two sounds: the magnitudes of a longer frame's transform. Thread-safe.
LongSpectrum MagnitudeSpectrum(std::array<float, kLongFftSize> frame);

// Triangular filters whose corners are evenly spaced in mels, up to half the sample rate.
class MelFilters {
 public:
  enum class Sides {
    kStraightInMels,       // As Kaldi has them.
    kStraightBetweenBins,  // As python_speech_features has them, with corners on whole bins.
  };

  MelFilters(int count, double lowest_hertz, Sides sides);

  // `energies` has a place for each filter.
  void Apply(const Spectrum& spectrum, std::span<float> energies) const;

 private:
  struct Filter {
    int first_bin = 0;
    std::vector<float> weights;
  };
  std::vector<Filter> filters_;
};

}  // namespace cineloom
