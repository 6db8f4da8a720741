#include "media/loudness.h"

#include <algorithm>
#include <numeric>

namespace cineloom {
namespace {

struct Biquad {
  double b0, b1, b2, a1, a2;

  double Filter(double in, double& first, double& second) const {
    const double out = b0 * in + first;
    first = b1 * in - a1 * out + second;
    second = b2 * in - a2 * out;
    return out;
  }
};

// The standard's K-weighting, which it gives for this sample rate.
static_assert(kSampleRate == 48000);
constexpr Biquad kHeadShelf{1.53512485958697, -2.69169618940638, 1.19839281085285,
                            -1.69065929318241, 0.73248077421585};
constexpr Biquad kRumbleFilter{1, -2, 1, -1.99004745483398, 0.99007225036621};
constexpr double kLufsOfFullPower = -0.691;

// 0 if none is above `gate`.
double GatedMean(const std::vector<double>& powers, double gate) {
  double sum = 0;
  int count = 0;
  for (const double power : powers) {
    if (power <= gate) continue;
    sum += power;
    ++count;
  }
  return count == 0 ? 0 : sum / count;
}

}  // namespace

void LoudnessMeter::Add(std::span<const float> samples) {
  // Keeps the filters from decaying into subnormal numbers in silence, which are very slow.
  constexpr double kBias = 1e-12;
  for (size_t at = 0; at < samples.size(); at += kChannels) {
    for (int channel = 0; channel < kChannels; ++channel) {
      auto& delays = delays_[channel];
      const double shelved = kHeadShelf.Filter(samples[at + channel] + kBias, delays[0], delays[1]);
      const double weighted = kRumbleFilter.Filter(shelved, delays[2], delays[3]);
      energy_ += weighted * weighted;
    }
    if (++count_ < kSampleRate / 10) continue;
    tenths_.push_back(energy_ / count_);
    energy_ = 0;
    count_ = 0;
  }
}

std::optional<double> LoudnessMeter::Integrated() const {
  // Blocks last 400 ms, or as long as there is.
  const int64_t length = std::clamp<int64_t>(std::ssize(tenths_), 1, 4);
  std::vector<double> blocks;
  for (int64_t end = length; end <= std::ssize(tenths_); ++end) {
    blocks.push_back(std::accumulate(tenths_.begin() + end - length, tenths_.begin() + end, 0.0) /
                     static_cast<double>(length));
  }
  const double silence = std::pow(10.0, (-70 - kLufsOfFullPower) / 10);
  const double power = GatedMean(blocks, std::max(silence, GatedMean(blocks, silence) / 10));
  if (power == 0) return std::nullopt;
  return kLufsOfFullPower + 10 * std::log10(power);
}

}  // namespace cineloom
