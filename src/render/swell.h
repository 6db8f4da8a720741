#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>

#include "media/audio_reader.h"

namespace cineloom {

// Long enough to take the click out of a join, and too short to hear.
inline constexpr int64_t kDeclickSamples = kSampleRate * 5 / 1000;

// When a sound rises from silence and falls back to it, in samples of the video. One that rises
// while another falls keeps their power constant.
struct Swell {
  int64_t start = 0;
  int64_t risen = 0;
  int64_t falling = 0;
  int64_t end = 0;

  float At(int64_t sample) const {
    if (sample < start || sample >= end) return 0;
    const auto curve = [](int64_t part, int64_t whole) {
      if (part >= whole) return 1.0F;
      return std::sin(std::numbers::pi_v<float> / 2 * static_cast<float>(part) /
                      static_cast<float>(whole));
    };
    return curve(sample - start, risen - start) * curve(end - 1 - sample, end - falling);
  }

  // Adds `sound` to `mix`. Both begin at sample `at`.
  void Mix(std::span<const float> sound, int64_t at, float gain, std::span<float> mix) const {
    for (size_t i = 0; i < sound.size(); i += kChannels, ++at) {
      const float now = gain * At(at);
      for (size_t channel = i; channel < i + kChannels; ++channel) {
        mix[channel] += now * sound[channel];
      }
    }
  }
};

}  // namespace cineloom
