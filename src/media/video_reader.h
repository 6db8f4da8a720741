#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "media/picture.h"

namespace cineloom {

class Film;
class Media;

// Chooses pictures for a VideoReader to leave out, from among those that no other refers to.
class Skimmer {
 public:
  virtual ~Skimmer() = default;

  // Decoding starts anew, so what it was told no longer holds.
  virtual void Restart() = 0;
  // A picture that others may refer to, as soon as it is decoded: before those shown ahead of it.
  virtual void Peek(const Picture& picture) = 0;
  // Asked of a picture of the range, before any later one comes out of Next.
  virtual bool LeavesOut(int64_t ticks) = 0;
};

// Decodes exactly the pictures of a time range. `film` and `media` must outlive it.
class VideoReader {
 public:
  VideoReader(const Film& film, const Media& media);
  // As fast as can be: on the GPU if the process has one that takes the stream, and the frames then
  // stay there; else without the pictures that `skimmer` leaves out. That must outlive it too.
  VideoReader(const Film& film, const Media& media, Skimmer& skimmer);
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
