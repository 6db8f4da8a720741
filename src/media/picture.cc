#include "media/picture.h"

#include "media/libav.h"

namespace cineloom {

void FrameFreer::operator()(AVFrame* frame) const { av_frame_free(&frame); }

bool IsInterlaced(const AVFrame& frame) { return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0; }

std::string LibavVersion() { return std::string("FFmpeg ") + av_version_info(); }

}  // namespace cineloom
