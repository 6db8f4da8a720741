#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "media/picture.h"

namespace cineloom {

class Film;
class Media;

// Decodes exactly the pictures of a time range. `film` and `media` must outlive it.
class VideoReader {
 public:
  VideoReader(const Film& film, const Media& media);
  ~VideoReader();

  // Makes Next give the pictures first shown in [start_ticks, end_ticks).
  void Seek(int64_t start_ticks, int64_t end_ticks);

  // Times ascend strictly. Damage is passed over or concealed, and counted.
  std::optional<Picture> Next();

  int64_t damaged() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace cineloom
