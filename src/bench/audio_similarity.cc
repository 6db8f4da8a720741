#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

#include "base/error.h"
#include "bench/objective_metrics.h"
#include "media/sound_track.h"
#include "networks/spectrum.h"

namespace cineloom {
namespace {

constexpr int64_t kSpectrogramHop = kLongFftSize / 2;
constexpr int64_t kLongestLagFrames = 93;
constexpr double kSilentRms = 0.001;

double RmsOf(std::span<const int16_t> samples) {
  double sum = 0;
  for (const double sample : samples) sum += sample * sample;
  return samples.empty() ? 0 : std::sqrt(sum / static_cast<double>(samples.size()));
}

struct SpectrogramFrame {
  LongSpectrum magnitudes{};
  double sum = 0;
  double squares = 0;
};

double DotOfSpectra(const LongSpectrum& a, const LongSpectrum& b) {
  return std::inner_product(
      a.begin(), a.end(), b.begin(), 0.0, std::plus(),
      std::multiplies<double>());  // NOLINT(modernize-use-transparent-functors)
}

// Frame i is centred on sample i * hop, with silence around the sound.
std::vector<SpectrogramFrame> SpectrogramOf(std::span<const int16_t> samples) {
  std::array<double, kLongFftSize> hann{};
  for (int i = 0; i < kLongFftSize; ++i)
    hann[i] = (1 - std::cos(2 * std::numbers::pi * i / kLongFftSize)) / 2;
  const int64_t count = std::ssize(samples);
  std::vector<SpectrogramFrame> frames((count + kSpectrogramHop - 1) / kSpectrogramHop + 1);
  for (int64_t start = -kSpectrogramHop; SpectrogramFrame& frame : frames) {
    std::array<float, kLongFftSize> windowed{};
    for (int64_t i = std::max<int64_t>(0, -start); i < kLongFftSize && start + i < count; ++i)
      windowed[i] = static_cast<float>(hann[i] * samples[start + i]);
    frame.magnitudes = MagnitudeSpectrum(windowed);
    frame.sum = std::accumulate(frame.magnitudes.begin(), frame.magnitudes.end(), 0.0);
    frame.squares = DotOfSpectra(frame.magnitudes, frame.magnitudes);
    start += kSpectrogramHop;
  }
  return frames;
}

// Pearson's, over all the cells of the frames that both have.
double CorrelationOf(std::span<const SpectrogramFrame> a, std::span<const SpectrogramFrame> b) {
  const size_t count = std::min(a.size(), b.size());
  if (count < 2) return -1;
  double sum_a = 0;
  double sum_b = 0;
  double squares_a = 0;
  double squares_b = 0;
  double products = 0;
  for (size_t i = 0; i < count; ++i) {
    sum_a += a[i].sum;
    sum_b += b[i].sum;
    squares_a += a[i].squares;
    squares_b += b[i].squares;
    products += DotOfSpectra(a[i].magnitudes, b[i].magnitudes);
  }
  const auto cells = static_cast<double>(count * std::tuple_size_v<LongSpectrum>);
  const double spread_a = squares_a - sum_a * sum_a / cells;
  const double spread_b = squares_b - sum_b * sum_b / cells;
  if (spread_a <= 0 || spread_b <= 0) return -1;
  return std::clamp((products - sum_a * sum_b / cells) / std::sqrt(spread_a * spread_b), -1.0, 1.0);
}

ObjectiveScore CompareSounds(std::span<const int16_t> source, std::span<const int16_t> edited) {
  const double source_rms = RmsOf(source);
  const double edited_rms = RmsOf(edited);
  if (source_rms < kSilentRms && edited_rms < kSilentRms)
    return {1, "", {{"method", "both_silent"}, {"src_rms", source_rms}, {"edt_rms", edited_rms}}};
  if (std::min(source.size(), edited.size()) < kLongFftSize) {
    return {std::nullopt,
            fmt::format("the {} sound is shorter than {} samples",
                        source.size() < edited.size() ? "source's" : "edit's", kLongFftSize),
            {}};
  }
  const std::vector<SpectrogramFrame> a = SpectrogramOf(source);
  const std::vector<SpectrogramFrame> b = SpectrogramOf(edited);
  const int64_t reach = std::min(kLongestLagFrames, std::min(std::ssize(a), std::ssize(b)) / 2);
  double best = -1;
  int64_t best_lag = -reach;
  for (int64_t lag = -reach; lag <= reach; ++lag) {
    const double rho = CorrelationOf(std::span(a).subspan(std::max<int64_t>(lag, 0)),
                                     std::span(b).subspan(std::max<int64_t>(-lag, 0)));
    if (rho <= best) continue;
    best = rho;
    best_lag = lag;
  }
  constexpr double kHopSeconds = static_cast<double>(kSpectrogramHop) / kSoundRate;
  return {(1 + best) / 2,
          "",
          {{"rho", best},
           {"best_lag_frames", best_lag},
           {"best_lag_sec", static_cast<double>(best_lag) * kHopSeconds},
           {"method", "stft_magnitude"}}};
}

}  // namespace

ObjectiveScore AudioSimilarity(const std::filesystem::path& source,
                               const std::filesystem::path& edited) {
  try {
    const std::vector<int16_t> before = MonoSoundTrack(source, kSoundRate);
    return CompareSounds(before, MonoSoundTrack(edited, kSoundRate));
  } catch (const Error& error) {
    return {std::nullopt, error.what(), {}};
  }
}

}  // namespace cineloom
