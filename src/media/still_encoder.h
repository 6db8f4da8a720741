#pragma once

#include <memory>
#include <string>

#include "media/picture.h"

namespace cineloom {

class Film;
class Media;

// Makes JPEG files of a film's pictures, as a viewer sees them. `film` and `media` must outlive it.
class StillEncoder {
 public:
  // Pictures are shrunk to `longest_side`, and never enlarged.
  StillEncoder(const Film& film, const Media& media, int longest_side);
  ~StillEncoder();

  std::string Encode(const Picture& picture);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// A fine JPEG file of a picture that was fitted for video.
std::string JpegOfVideoPicture(AVFrame& frame);

}  // namespace cineloom
