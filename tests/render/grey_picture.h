#pragma once

#include <cstdint>
#include <vector>

#include "media/libav.h"
#include "media/painting.h"

namespace cineloom {

inline FramePtr GreyPicture(int side, uint8_t luma) {
  FramePtr picture = NewFrame();
  picture->format = AV_PIX_FMT_YUV420P;
  picture->width = picture->height = side;
  CheckAv(av_frame_get_buffer(picture.get(), 0), "cannot make a picture");
  const std::vector<uint8_t> all(static_cast<size_t>(side) * side, 255);
  PaintStencil(*picture, {0, 0, side, side, all}, luma, 1);
  return picture;
}

}  // namespace cineloom
