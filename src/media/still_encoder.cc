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

  const AVCodec* codec = avcodec_find_encoder(AV_CODEC_ID_MJPEG);
  CodecPtr encoder(Allocated(avcodec_alloc_context3(codec)));
  encoder->width = canvas.width;
  encoder->height = canvas.height;
  encoder->pix_fmt = AV_PIX_FMT_YUV420P;
  encoder->color_range = AVCOL_RANGE_JPEG;
  encoder->sample_aspect_ratio = {1, 1};
  encoder->time_base = {1, 25};
  encoder->thread_count = 1;
  encoder->flags |= AV_CODEC_FLAG_QSCALE | AV_CODEC_FLAG_BITEXACT;
  encoder->global_quality = kQuality;
  CheckAv(avcodec_open2(encoder.get(), codec, nullptr), kJpegFailure);
  state_ = std::make_unique<State>(PictureFitter(film, media, canvas), std::move(encoder));
}

StillEncoder::~StillEncoder() = default;

std::string StillEncoder::Encode(const Picture& picture) {
  const FramePtr frame = state_->fitter.Fit(picture);
  frame->quality = kQuality;
  frame->pts = state_->count++;
  const PacketPtr packet = NewPacket();
  CheckAv(avcodec_send_frame(state_->encoder.get(), frame.get()), kJpegFailure);
  CheckAv(avcodec_receive_packet(state_->encoder.get(), packet.get()), kJpegFailure);
  return {packet->data, packet->data + packet->size};
}

}  // namespace cineloom
