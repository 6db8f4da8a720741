#include "networks/spectrum.h"

#include <fftw3.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>

namespace cineloom {
namespace {

constexpr int kBins = std::tuple_size_v<Spectrum>;

double Mels(double hertz) { return 1127 * std::log1p(hertz / 700); }
double Hertz(double mels) { return 700 * std::expm1(mels / 1127); }

}  // namespace

Spectrum PowerSpectrum(const SoundFrame& frame) {
  std::array<float, kFftSize> padded{};
  std::array<std::complex<float>, kBins> transform;
  auto* out = reinterpret_cast<fftwf_complex*>(transform.data());
  // Planning is not thread-safe, so this is the program's only plan. Without timing or vector
  // instructions it is the same plan on every processor.
  static auto* const plan = fftwf_plan_dft_r2c_1d(kFftSize, padded.data(), out,
                                                  FFTW_ESTIMATE | FFTW_UNALIGNED | FFTW_NO_SIMD);
  std::ranges::copy(frame, padded.begin());
  fftwf_execute_dft_r2c(plan, padded.data(), out);

  Spectrum power;
  std::ranges::transform(transform, power.begin(), [](auto value) { return std::norm(value); });
  return power;
}

MelFilters::MelFilters(int count, double lowest_hertz, Sides sides) : filters_(count) {
  const bool in_mels = sides == Sides::kStraightInMels;
  const double step = (Mels(kSoundRate / 2.0) - Mels(lowest_hertz)) / (count + 1);
  const auto corner = [&](int index) {
    const double mels = Mels(lowest_hertz) + index * step;
    return in_mels ? mels : std::floor((kFftSize + 1) * Hertz(mels) / kSoundRate);
  };
  for (int index = 0; index < count; ++index) {
    const double left = corner(index);
    const double peak = corner(index + 1);
    const double right = corner(index + 2);
    Filter& filter = filters_[index];
    for (int bin = 0; bin < kBins; ++bin) {
      const double at = in_mels ? Mels(bin * double{kSoundRate} / kFftSize) : bin;
      if (at < left || at >= right) continue;
      if (filter.weights.empty()) filter.first_bin = bin;
      filter.weights.push_back(static_cast<float>(at < peak ? (at - left) / (peak - left)
                                                            : (right - at) / (right - peak)));
    }
  }
}

void MelFilters::Apply(const Spectrum& spectrum, std::span<float> energies) const {
  std::ranges::transform(filters_, energies.begin(), [&](const Filter& filter) {
    return std::inner_product(filter.weights.begin(), filter.weights.end(),
                              spectrum.begin() + filter.first_bin, 0.0F);
  });
}

}  // namespace cineloom
