#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "base/time.h"
#include "media/picture.h"

namespace cineloom {

struct VideoEncoding {
  int width = 0;
  int height = 0;
  // Frames a second.
  Rational rate;
  int crf = 0;
  // The least effort, for a draft.
  bool hasty = false;
};

// Encodes H.264 and AAC into an MP4 file, which is whole once Finish succeeds. The sound is one
// stream from start to end, as joining encoded pieces would add padding at every join.
class Mp4Writer {
 public:
  // Errors call the file `name`.
  Mp4Writer(const std::filesystem::path& path, const std::filesystem::path& name,
            const VideoEncoding& encoding);
  ~Mp4Writer();

  // The next picture, from a PictureFitter for video. `key` lets players start at it.
  void AddPicture(AVFrame& frame, bool key);

  // The next samples, as AudioReader gives them.
  void AddSound(std::span<const float> samples);

  void Finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace cineloom
