#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "media/audio_reader.h"

namespace cineloom {

inline double GainOfDecibels(double decibels) { return std::pow(10.0, decibels / 20); }

// Integrated loudness as EBU R128 and ITU-R BS.1770 define it, of sound as AudioReader gives it.
class LoudnessMeter {
 public:
  void Add(std::span<const float> samples);

  // In LUFS; nothing for silence.
  std::optional<double> Integrated() const;

 private:
  // For each channel, the delays of the two weighting filters.
  std::array<std::array<double, 4>, kChannels> delays_{};
  // The weighted power of each tenth of a second.
  std::vector<double> tenths_;
  double energy_ = 0;
  int count_ = 0;
};

}  // namespace cineloom
