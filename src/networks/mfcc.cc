#include "networks/mfcc.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "networks/spectrum.h"

namespace cineloom {
namespace {

constexpr int kFilters = 26;

// An orthonormal DCT-II, with the lifter folded in. Row 0 is not used.
auto LifteredCosines() {
  constexpr double kLifter = 22;
  constexpr double kPi = std::numbers::pi;
  std::array<std::array<double, kFilters>, kMfccCoefficients> rows{};
  for (int row = 1; row < kMfccCoefficients; ++row) {
    const double gain =
        std::sqrt(2.0 / kFilters) * (1 + kLifter / 2 * std::sin(kPi * row / kLifter));
    for (int i = 0; i < kFilters; ++i)
      rows[row][i] = gain * std::cos(kPi * row * (i + 0.5) / kFilters);
  }
  return rows;
}

float LogPower(float energy) {
  constexpr float kInPlaceOfZero = std::numeric_limits<double>::epsilon();
  return std::log(energy == 0 ? kInPlaceOfZero : energy / kFftSize);
}

}  // namespace

std::vector<float> Mfcc(std::span<const float> samples) {
  static const MelFilters filters(kFilters, 0, MelFilters::Sides::kStraightBetweenBins);
  static const auto cosines = LifteredCosines();

  std::vector<float> cepstra;
  for (size_t start = 0; start < samples.size(); start += kHopSamples) {
    SoundFrame frame{};
    for (size_t i = start; i < std::min(start + kFrameSamples, samples.size()); ++i)
      frame[i - start] = kSampleScale * (samples[i] - (i == 0 ? 0 : kPreEmphasis * samples[i - 1]));
    const Spectrum spectrum = PowerSpectrum(frame);
    std::array<float, kFilters> energies{};
    filters.Apply(spectrum, energies);
    std::ranges::transform(energies, energies.begin(), LogPower);

    cepstra.push_back(LogPower(std::accumulate(spectrum.begin(), spectrum.end(), 0.0F)));
    for (const auto& row : std::span(cosines).subspan(1)) {
      cepstra.push_back(
          static_cast<float>(std::inner_product(row.begin(), row.end(), energies.begin(), 0.0)));
    }
  }
  return cepstra;
}

}  // namespace cineloom
