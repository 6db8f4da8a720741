#include "media/beats.h"

extern "C" {
#include <libavutil/tx.h>
}

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

#include "base/files.h"
#include "media/audio_reader.h"
#include "media/libav.h"
#include "media/sound_file.h"

namespace cineloom {
namespace {

constexpr int kStepsPerSecond = 100;
constexpr int kMostStudiedSteps = 240 * kStepsPerSecond;
constexpr int kDecimation = 4;
constexpr int kStepSamples = kSampleRate / kDecimation / kStepsPerSecond;
constexpr int kSpectrumSamples = 512;
// A note is strongest as an onset this long after it began, when the window has taken it in.
constexpr double kOnsetDelaySeconds = 0.008;
// In bins of the spectrum. They widen, so that a bass drum counts as much as a cymbal.
constexpr auto kBandEdges = std::to_array({1, 3, 5, 8, 12, 18, 27, 40, 60, 90, 140, 256});

struct Onsets {
  // For each step, by how much the sound swells, as a share of its usual strength.
  std::vector<float> rises;
  int first_audible = -1;
};

// The strength of each band in a window that slides over the sound.
class BandSpectrum {
 public:
  using Bands = std::array<float, kBandEdges.size() - 1>;

  BandSpectrum() {
    AVTXContext* raw = nullptr;
    const float scale = 1;
    CheckAv(av_tx_init(&raw, &transform_, AV_TX_FLOAT_RDFT, 0, kSpectrumSamples, &scale,
                       AV_TX_UNALIGNED),
            "cannot study the music");
    context_.reset(raw);
    for (int i = 0; i < kSpectrumSamples; ++i) {
      taper_[i] = static_cast<float>(1 - std::cos(2 * std::numbers::pi * i / kSpectrumSamples));
    }
  }

  // `stereo` lasts one step.
  Bands Advance(std::span<const float> stereo) {
    constexpr int kRun = kDecimation * kChannels;
    std::ranges::copy(std::span(recent_).subspan(kStepSamples), recent_.begin());
    for (int i = 0; i < kStepSamples; ++i) {
      const std::span<const float> run = stereo.subspan(static_cast<size_t>(i) * kRun, kRun);
      recent_[kSpectrumSamples - kStepSamples + i] = std::accumulate(run.begin(), run.end(), 0.0F);
    }
    std::array<float, kSpectrumSamples + 2> tapered{};
    std::ranges::transform(recent_, taper_, tapered.begin(), std::multiplies());
    std::array<AVComplexFloat, kSpectrumSamples / 2 + 1> bins{};
    transform_(context_.get(), bins.data(), tapered.data(), sizeof(float));
    Bands bands{};
    for (size_t band = 0; band < bands.size(); ++band) {
      float power = 0;
      for (int bin = kBandEdges[band]; bin < kBandEdges[band + 1]; ++bin) {
        power += bins[bin].re * bins[bin].re + bins[bin].im * bins[bin].im;
      }
      bands[band] = std::sqrt(std::sqrt(power));
    }
    return bands;
  }

 private:
  std::unique_ptr<AVTXContext, FreeBy<av_tx_uninit>> context_;
  av_tx_fn transform_ = nullptr;
  std::array<float, kSpectrumSamples> taper_{};
  std::array<float, kSpectrumSamples> recent_{};
};

Onsets FindOnsets(SoundFile& file) {
  constexpr float kAudible = 0.001F;
  Onsets onsets;
  BandSpectrum spectrum;
  // Against the greater of the last few steps, so that the beating of a held chord is no onset.
  std::array<BandSpectrum::Bands, 4> earlier{};
  std::vector<float> stereo(size_t{kStepSamples} * kDecimation * kChannels);
  double strength = 0;
  for (int step = 0; step < kMostStudiedSteps && file.Read(stereo) > 0; ++step) {
    if (onsets.first_audible < 0 && std::ranges::max(stereo) > kAudible)
      onsets.first_audible = step;
    const BandSpectrum::Bands bands = spectrum.Advance(stereo);
    float rise = 0;
    for (size_t band = 0; band < bands.size(); ++band) {
      float before = 0;
      for (const BandSpectrum::Bands& past : earlier) before = std::max(before, past[band]);
      rise += std::max(bands[band] - before, 0.0F);
      strength += bands[band];
    }
    earlier[step % earlier.size()] = bands;
    onsets.rises.push_back(rise);
  }
  if (strength == 0) return onsets;
  const auto usual = static_cast<float>(strength / static_cast<double>(onsets.rises.size()));
  for (float& rise : onsets.rises) rise /= usual;
  return onsets;
}

// The period, in steps, at which the onsets are most like themselves; 0 if they are at none.
int RoughPeriod(const std::vector<float>& rises, double mean) {
  constexpr int kShortest = 60 * kStepsPerSecond / 200;
  constexpr int kLongest = 60 * kStepsPerSecond / 55;
  constexpr double kLeastLikeness = 0.12;
  // Blurred, as a period is seldom a whole number of steps.
  std::vector<double> blurred;
  for (size_t i = 2; i < rises.size(); ++i) {
    blurred.push_back((rises[i - 2] + rises[i - 1] + rises[i]) / 3 - mean);
  }
  const auto likeness = [&](int lag) {
    return std::inner_product(blurred.begin() + lag, blurred.end(), blurred.begin(), 0.0);
  };
  const double whole = likeness(0);
  int best = 0;
  double best_score = 0;
  for (int lag = kShortest; lag <= kLongest && 4 * lag < std::ssize(blurred); ++lag) {
    const double share = likeness(lag) / whole;
    // Of a pulse and its halves and doubles, listeners tap the one nearest to two a second.
    const double octaves = std::log2(2.0 * lag / kStepsPerSecond);
    const double score = (share + likeness(2 * lag) / whole / 2) * std::exp(-octaves * octaves / 2);
    if (share < kLeastLikeness || score <= best_score) continue;
    best = lag;
    best_score = score;
  }
  return best;
}

struct BeatGrid {
  double period = 0;
  double phase = 0;
  // The mean rise on its beats.
  double strength = 0;
};

BeatGrid BestPhase(const std::vector<float>& rises, double period) {
  BeatGrid best{period};
  for (int halves = 0; halves < 2 * period; ++halves) {
    double sum = 0;
    int beats = 0;
    for (;; ++beats) {
      const double at = halves / 2.0 + beats * period;
      const auto step = static_cast<size_t>(at);
      if (step + 1 >= rises.size()) break;
      sum += std::lerp<double, double>(rises[step], rises[step + 1], at - std::floor(at));
    }
    if (sum / beats > best.strength) best = {period, halves / 2.0, sum / beats};
  }
  return best;
}

// Tries periods so close together that the last beat moves by half a step.
BeatGrid FitGrid(const std::vector<float>& rises, int rough_period) {
  const int tries = 2 * static_cast<int>(rises.size()) / rough_period;
  BeatGrid best;
  for (int i = -tries; i <= tries; ++i) {
    const BeatGrid grid = BestPhase(rises, rough_period + static_cast<double>(i) / tries);
    if (grid.strength > best.strength) best = grid;
  }
  return best;
}

}  // namespace

MusicStudy StudyMusic(const std::filesystem::path& path) {
  // Mean rises: of a busy drum part, and below which there are no notes to speak of.
  constexpr double kBusy = 0.06;
  constexpr double kStill = 0.002;
  constexpr double kLeastBeatContrast = 2.5;
  SoundFile file(path);
  Onsets onsets = FindOnsets(file);
  if (onsets.first_audible < 0 ||
      std::ssize(onsets.rises) - onsets.first_audible < kStepsPerSecond / 4) {
    throw Error(ErrorKind::kBadInput,
                "cannot play " + Printable(path) + ": it is silent, or over in a moment");
  }
  std::vector<float>& rises = onsets.rises;
  rises.erase(rises.begin(), rises.begin() + onsets.first_audible);
  // The step out of silence is no note.
  std::fill_n(rises.begin(), std::min<size_t>(rises.size(), 5), 0.0F);
  const double mean =
      std::accumulate(rises.begin(), rises.end(), 0.0) / static_cast<double>(rises.size());

  MusicStudy study;
  study.start_seconds = static_cast<double>(onsets.first_audible) / kStepsPerSecond;
  study.energy = std::min(mean / kBusy, 1.0);
  const int period = mean < kStill ? 0 : RoughPeriod(rises, mean);
  if (period == 0) return study;
  const BeatGrid grid = FitGrid(rises, period);
  if (grid.strength < kLeastBeatContrast * mean) return study;
  study.bpm = std::round(1000 * 60 * kStepsPerSecond / grid.period) / 1000;
  study.beat_seconds =
      std::max(study.start_seconds + grid.phase / kStepsPerSecond - kOnsetDelaySeconds, 0.0);
  return study;
}

}  // namespace cineloom
