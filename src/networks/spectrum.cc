#include "networks/spectrum.h"

#include <fftw3.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <mutex>
#include <numeric>

namespace cineloom {
namespace {

constexpr int kBins = std::tuple_size_v<Spectrum>;

double Mels(double hertz) { return 1127 * std::log1p(hertz / 700); }
double Hertz(double mels) { return 700 * std::expm1(mels / 1127); }

// Planning is not thread-safe. Without timing or vector instructions it gives the same plan on
// every processor.
fftwf_plan PlanTransform(std::span<float> in, fftwf_complex* out) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  return fftwf_plan_dft_r2c_1d(static_cast<int>(in.size()), in.data(), out,
                               FFTW_ESTIMATE | FFTW_UNALIGNED | FFTW_NO_SIMD);
}

}  // namespace

Spectrum PowerSpectrum(const SoundFrame& frame) {
  std::array<float, kFftSize> padded{};
  std::array<std::complex<float>, kBins> transform;
  auto* out = reinterpret_cast<fftwf_complex*>(transform.data());
  static auto* const plan = PlanTransform(padded, out);
  std::ranges::copy(frame, padded.begin());
  fftwf_execute_dft_r2c(plan, padded.data(), out);

  Spectrum power;
  std::ranges::transform(transform, power.begin(), [](auto value) { return std::norm(value); });
  return power;
}

LongSpectrum MagnitudeSpectrum(std::array<float, kLongFftSize> frame) {
  std::array<std::complex<float>, std::tuple_size_v<LongSpectrum>> transform;
  auto* out = reinterpret_cast<fftwf_complex*>(transform.data());
  static auto* const plan = PlanTransform(frame, out);
  fftwf_execute_dft_r2c(plan, frame.data(), out);

  LongSpectrum magnitudes;
  std::ranges::transform(transform, magnitudes.begin(), [](auto value) { return std::abs(value); });
  return magnitudes;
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
