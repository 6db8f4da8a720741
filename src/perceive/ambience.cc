#include "perceive/ambience.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>

#include "networks/spectrum.h"
#include "schema/observed.pb.h"

namespace cineloom {
namespace {

constexpr int kFrames = 32;
constexpr int kStepSamples = kAmbienceMs * kSoundRate / 1000 / kFrames;
static_assert(kStepSamples >= kFrameSamples);

// A Hann window, scaled so that the powers of a full-scale sine add up to 1.
SoundFrame MakeWindow() {
  const double scale = std::sqrt(32.0 / (3 * kFrameSamples * kFftSize));
  SoundFrame window;
  for (int i = 0; i < kFrameSamples; ++i) {
    const double sine = std::sin(std::numbers::pi * i / kFrameSamples);
    window[i] = static_cast<float>(scale * sine * sine);
  }
  return window;
}

}  // namespace

void MeasureAmbience(std::span<const float> samples, Ambience& out) {
  static const MelFilters filters(kAmbienceBands, 20, MelFilters::Sides::kStraightInMels);
  static const SoundFrame window = MakeWindow();

  std::array<std::array<float, kFrames>, kAmbienceBands> powers{};
  for (int index = 0; index < kFrames; ++index) {
    SoundFrame frame;
    std::ranges::transform(samples.subspan(index * size_t{kStepSamples}, kFrameSamples), window,
                           frame.begin(), std::multiplies());
    std::array<float, kAmbienceBands> energies{};
    filters.Apply(PowerSpectrum(frame), energies);
    for (int band = 0; band < kAmbienceBands; ++band) powers[band][index] = energies[band];
  }
  for (auto& band : powers) {
    // Even fast speech pauses for a quarter of the time.
    constexpr int kQuiet = kFrames / 4;
    std::ranges::nth_element(band, band.begin() + kQuiet);
    const float decibels = band[kQuiet] > 0 ? -10 * std::log10(band[kQuiet]) : kSilenceDecibels;
    out.add_levels(std::round(std::clamp(decibels, 0.0F, kSilenceDecibels)));
  }
}

}  // namespace cineloom
