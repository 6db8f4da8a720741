#include "media/speech_reader.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "schema/film_time.h"

namespace cineloom {
namespace {

constexpr int kStep = kSampleRate / kSpeechRate;
static_assert(kStep * kSpeechRate == kSampleRate);
constexpr int kReach = 8 * kStep;
constexpr int kTaps = 2 * kReach + 1;

// A windowed sinc. Unlike a resampler's, its output has no delay to account for after each seek.
const std::array<float, kTaps>& LowPass() {
  static const auto taps = [] {
    constexpr double kCutOff = 0.94 / kStep;
    std::array<float, kTaps> weights{};
    for (int i = -kReach; i <= kReach; ++i) {
      const double angle = std::numbers::pi * i;
      const double sinc = i == 0 ? kCutOff : std::sin(angle * kCutOff) / angle;
      weights[i + kReach] = static_cast<float>(sinc * (1 + std::cos(angle / (kReach + 1))) / 2);
    }
    return weights;
  }();
  return taps;
}

}  // namespace

SpeechReader::SpeechReader(const Film& film, const Media& media)
    : film_(film), reader_(film, media) {}

std::vector<float> SpeechReader::Read(int64_t first_sample, int64_t count) {
  if (first_sample != next_sample_) {
    reader_.Seek(Time{first_sample, kSpeechSampleTime}.In(TickOf(film_)));
    held_.assign(kReach, 0);
  }
  next_sample_ = first_sample + count;
  std::vector<float> stereo(kChannels * (count * kStep + kTaps - held_.size()));
  reader_.Read(stereo);
  for (size_t i = 0; i < stereo.size(); i += kChannels)
    held_.push_back((stereo[i] + stereo[i + 1]) / 2);

  const auto& taps = LowPass();
  std::vector<float> speech(count);
  for (int64_t i = 0; i < count; ++i)
    speech[i] = std::transform_reduce(taps.begin(), taps.end(), held_.begin() + i * kStep, 0.0F);
  held_.erase(held_.begin(), held_.begin() + count * kStep);
  return speech;
}

}  // namespace cineloom
