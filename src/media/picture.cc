#include "media/picture.h"

#include "media/libav.h"

namespace cineloom {

void FrameFreer::operator()(AVFrame* frame) const { av_frame_free(&frame); }

std::string LibavVersion() { return std::string("FFmpeg ") + av_version_info(); }

}  // namespace cineloom
