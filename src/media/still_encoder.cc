#include "media/still_encoder.h"

#include <algorithm>
#include <cmath>

#include "media/libav.h"
#include "media/picture_fitter.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

constexpr std::string_view kJpegFailure = "cannot encode a JPEG picture";
constexpr int kQuality = 5 * FF_QP2LAMBDA;
constexpr int kFineQuality = 2 * FF_QP2LAMBDA;

CodecPtr NewJpegEncoder(int width, int height, int quality) {
  const AVCodec* codec = avcodec_find_encoder(AV_CODEC_ID_MJPEG);
  CodecPtr encoder(Allocated(avcodec_alloc_context3(codec)));
  encoder->width = width;
  encoder->height = height;
  encoder->pix_fmt = AV_PIX_FMT_YUV420P;
  encoder->color_range = AVCOL_RANGE_JPEG;
  encoder->sample_aspect_ratio = {1, 1};
  encoder->time_base = {1, 25};
  encoder->thread_count = 1;
  encoder->flags |= AV_CODEC_FLAG_QSCALE | AV_CODEC_FLAG_BITEXACT;
  encoder->global_quality = quality;
  CheckAv(avcodec_open2(encoder.get(), codec, nullptr), kJpegFailure);
  return encoder;
}

std::string EncodeJpeg(AVCodecContext& encoder, AVFrame& frame) {
  frame.quality = encoder.global_quality;
  const PacketPtr packet = NewPacket();
  CheckAv(avcodec_send_frame(&encoder, &frame), kJpegFailure);
  CheckAv(avcodec_receive_packet(&encoder, packet.get()), kJpegFailure);
  return {packet->data, packet->data + packet->size};
}

}  // namespace

struct StillEncoder::State {
  PictureFitter fitter;
  CodecPtr encoder;
  int64_t count = 0;
};

StillEncoder::StillEncoder(const Film& film, const Media& media, int longest_side) {
  const double scale = std::min(1.0, static_cast<double>(longest_side) /
                                         std::max(film.display_width(), film.display_height()));
  const auto side = [&](int full) {
    return std::max(2, static_cast<int>(std::lround(full * scale)) / 2 * 2);
  };
  const Canvas canvas{side(film.display_width()), side(film.display_height()), Canvas::Use::kStill};

  state_ = std::make_unique<State>(PictureFitter(film, media, canvas),
                                   NewJpegEncoder(canvas.width, canvas.height, kQuality));
}

StillEncoder::~StillEncoder() = default;

std::string StillEncoder::Encode(const Picture& picture) {
  const FramePtr frame = state_->fitter.Fit(picture);
  frame->pts = state_->count++;
  return EncodeJpeg(*state_->encoder, *frame);
}

std::string JpegOfVideoPicture(AVFrame& frame) {
  FilterGraph graph(frame, "scale=out_color_matrix=bt470:out_range=pc,format=yuv420p");
  graph.Push(&frame);
  const FramePtr still = graph.Pull();
  if (!still) throw Error(ErrorKind::kSystem, std::string(kJpegFailure));
  return EncodeJpeg(*NewJpegEncoder(frame.width, frame.height, kFineQuality), *still);
}

}  // namespace cineloom
