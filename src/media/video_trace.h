#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "base/checkpoint.h"
#include "base/time.h"

struct AVFrame;

namespace cineloom {

// The little of a video by which it can be compared with what it was meant to be.
struct VideoTrace {
  static constexpr int kLevelsPerSecond = 100;

  // The next picture, in 8-bit YUV.
  void AddPicture(const AVFrame& frame);
  // The next samples, as AudioReader gives them.
  void AddSound(std::span<const float> sound);

  int width = 0;
  int height = 0;
  // The mean luma of each picture.
  std::vector<uint8_t> lumas;
  // The sum of the squared samples in each hundredth of a second.
  std::vector<float> energies;
  int64_t samples = 0;
};

struct DecodedVideo {
  VideoTrace trace;
  // When the sound starts, against the picture.
  double sound_delay_seconds = 0;
  // Pictures that are not shown when `rate` says.
  int64_t mistimed = 0;
  // Packets and frames that were damaged.
  int64_t damaged = 0;
};

// Decodes all of a file that an Mp4Writer made. Throws Error if it does not open.
DecodedVideo DecodeVideo(const std::filesystem::path& path, Rational rate,
                         const Checkpoint& checkpoint);

}  // namespace cineloom
