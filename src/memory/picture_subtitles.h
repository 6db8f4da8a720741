#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/checkpoint.h"
#include "inputs/sidecars.h"

// Picture subtitles cost a network's run for each row, so of a film's tracks only the one that
// would give the lines is read.

namespace cineloom {

class Memory;
class Model;

// Raise it when the same pictures would give other text.
inline constexpr int kPictureSubtitlesVersion = 1;

struct BitmapTrack {
  // Empty for a stream of the film itself.
  std::filesystem::path file;
  int stream = 0;
  // As Track.source.
  std::string source;
  SidecarTags tags;
  // 0 when unknown.
  int64_t packets = 0;
  // As SubtitleReading.key. Only the chosen track has one.
  std::string key;
};

// Nothing if the film has no picture subtitles, or text ones that are as good. `memory` needs only
// what its probe found.
std::optional<BitmapTrack> ChoosePictureTrack(const Sidecars& sidecars, const Memory& memory);

// Whether the memory holds the track's text, as `recognizer` reads it if that is not null.
bool HasReading(const BitmapTrack& track, const Model* recognizer, const Memory& memory);

// Fills Observed.picture_subtitles. Throws Error(kBadInput) if the track's file cannot be used.
void ReadPictureTrack(const BitmapTrack& track, const Model& recognizer, Memory& memory,
                      const Checkpoint& checkpoint);

}  // namespace cineloom
