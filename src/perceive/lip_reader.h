#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "media/speech_reader.h"
#include "networks/lr_asd.h"
#include "networks/pixels.h"
#include "perceive/picture_sense.h"

namespace cineloom {

class Memory;
class Range;
class Toolkit;

// Follows mouths from picture to picture while speech is heard. Faces are searched for only a few
// times a second, so it holds the pictures between two searches. Its arguments must outlive it.
class LipReader {
 public:
  // Where a face was at one search, and is at the next.
  struct Stride {
    int face = 0;
    Box from;
    Box to;
  };

  LipReader(const Memory& probed, const Observed& heard, const Range& range,
            const Toolkit& toolkit);

  bool IsSpoken(int64_t ticks) const;

  void Hold(Glimpse& glimpse);

  // Crops the pictures that it holds, which lie between these times, and lets them go.
  void Follow(const std::vector<Stride>& strides, int64_t from_ticks, int64_t to_ticks);

  // Call it once nothing more is to follow.
  void Finish();

  // The mean score of a face within `reach_ticks` of that time; minus infinity if it was not read
  // then.
  float Score(int face, int64_t ticks, int64_t reach_ticks) const;

 private:
  // Crops of one face at consecutive instants. Instants count LrAsd::kCropsPerSecond.
  struct Run {
    int64_t first = 0;
    int64_t end = 0;
    std::vector<float> crops;
  };

  void Read(int face, const Run& run);

  const Film& film_;
  const Observed& heard_;
  std::optional<LrAsd> network_;
  std::optional<SpeechReader> sound_;
  int64_t next_instant_;
  std::vector<std::pair<int64_t, View>> held_;
  std::map<int, Run> runs_;
  // By face and instant.
  std::map<std::pair<int, int64_t>, float> scores_;
};

}  // namespace cineloom
