#include "media/plane_reader.h"

extern "C" {
#include <libswscale/swscale.h>
}

#include <algorithm>

#include "media/libav.h"

namespace cineloom {
namespace {

const AVPixFmtDescriptor& FormatOf(const AVFrame& frame) {
  return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

}  // namespace

bool CanViewInPlace(const AVFrame& frame) {
  const AVPixFmtDescriptor& format = FormatOf(frame);
  return (format.flags & (AV_PIX_FMT_FLAG_PLANAR | AV_PIX_FMT_FLAG_RGB)) ==
             AV_PIX_FMT_FLAG_PLANAR &&
         format.nb_components >= 3 && format.comp[0].depth == 8 && format.comp[2].plane == 2;
}

YuvPlanes ViewInPlace(const AVFrame& frame) {
  const int width = AV_CEIL_RSHIFT(frame.width, FormatOf(frame).log2_chroma_w);
  const int height = AV_CEIL_RSHIFT(frame.height, FormatOf(frame).log2_chroma_h);
  return {{frame.data[0], frame.linesize[0], frame.width, frame.height},
          {frame.data[1], frame.linesize[1], width, height},
          {frame.data[2], frame.linesize[2], width, height},
          frame.color_range == AVCOL_RANGE_JPEG};
}

void PlaneReader::ScalerFreer::operator()(SwsContext* scaler) const { sws_freeContext(scaler); }

void PlaneReader::Convert(const AVFrame& frame) {
  const int width = std::min(frame.width, longest_side_);
  const int height = std::min(frame.height, longest_side_);
  if (!converted_ || converted_->width != width || converted_->height != height) {
    converted_ = NewFrame();
    converted_->format = AV_PIX_FMT_YUV420P;
    converted_->width = width;
    converted_->height = height;
    CheckAv(av_frame_get_buffer(converted_.get(), 0), "cannot convert the picture");
  }
  scaler_.reset(sws_getCachedContext(
      scaler_.release(), frame.width, frame.height, static_cast<AVPixelFormat>(frame.format), width,
      height, AV_PIX_FMT_YUV420P, SWS_POINT | SWS_BITEXACT, nullptr, nullptr, nullptr));
  if (!scaler_) {
    throw Error(ErrorKind::kBadInput,
                std::string("cannot convert pictures in the format ") + FormatOf(frame).name);
  }
  CheckAv(sws_scale(scaler_.get(), frame.data, frame.linesize, 0, frame.height, converted_->data,
                    converted_->linesize),
          "cannot convert the picture");
  // RGB and grey come out in limited range; other YUV keeps the range that it had.
  const bool yuv =
      FormatOf(frame).nb_components >= 3 && (FormatOf(frame).flags & AV_PIX_FMT_FLAG_RGB) == 0;
  converted_->color_range = yuv ? frame.color_range : AVCOL_RANGE_MPEG;
}

YuvPlanes PlaneReader::Read(const Picture& picture) {
  if (CanViewInPlace(*picture.frame)) return ViewInPlace(*picture.frame);
  Convert(*picture.frame);
  return ViewInPlace(*converted_);
}

}  // namespace cineloom
