#include "media/video_reader.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "base/files.h"
#include "base/time.h"
#include "media/demuxer.h"
#include "media/disposable.h"
#include "media/nvdec.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"

namespace cineloom {

class VideoReader::State {
 public:
  State(const Film& film, const Media& media, Skimmer* skimmer)
      : film_(film),
        media_(media),
        demuxer_(film, media, media.video_stream()),
        skimmer_(skimmer),
        decoder_(OpenDecoder(demuxer_.stream(), film.ticks_per_second(),
                             [this](AVCodecContext& decoder) { Prepare(decoder); })),
        usual_step_(Time{1, {media.rate_den(), media.rate_num()}}.In(TickOf(film))) {
    if (!decoder_) {
      throw Error(ErrorKind::kBadInput, "cannot decode the picture of " + Printable(film.path()));
    }
  }

  void Seek(int64_t start_ticks, int64_t end_ticks) {
    start_ = start_ticks;
    end_ = end_ticks;
    // A seek can land late, and a key frame can need several more before a picture is whole. So
    // check the first picture, and back off ever further until it comes in time.
    int point = demuxer_.SeekPointFor(start_ticks);
    for (int step = 1;; step *= 2) {
      ahead_ = StartAt(point) ? Decode() : std::nullopt;
      if (point == 0 || (ahead_ && ahead_->ticks <= start_ticks)) return;
      point = std::max(point - step, 0);
    }
  }

  std::optional<Picture> Next() {
    std::optional<Picture> picture = std::exchange(ahead_, std::nullopt);
    if (!picture) picture = Decode();
    while (picture && picture->ticks < start_) picture = Decode();
    if (picture && picture->ticks >= end_) return std::nullopt;
    return picture;
  }

  int64_t damaged() const { return damaged_ + demuxer_.damaged(); }

 private:
  void Prepare(AVCodecContext& decoder) {
    if (skimmer_ == nullptr) return;
    OfferNvdec(decoder);
    is_disposable_ = DisposableTest::For(*demuxer_.stream().codecpar);
    if (!is_disposable_) return;
    // A picture comes out only after those that are shown before it, which is too late to skip
    // them. But its buffer is filled once its packet is sent.
    decoder.opaque = this;
    decoder.get_buffer2 = [](AVCodecContext* context, AVFrame* frame, int flags) {
      const int code = avcodec_default_get_buffer2(context, frame, flags);
      auto& self = *static_cast<State*>(context->opaque);
      if (code >= 0 && ++self.buffers_taken_ == 1) self.filling_.reset(av_frame_clone(frame));
      return code;
    };
  }

  bool StartAt(int point) {
    if (skimmer_ != nullptr) skimmer_->Restart();
    avcodec_flush_buffers(decoder_.get());
    queue_.clear();
    needed_ = 0;
    latest_sent_ = INT64_MIN;
    exhausted_ = false;
    last_ticks_.reset();
    from_start_ = point == 0;
    if (!demuxer_.Seek(point)) return false;
    if (point == 0) return true;
    // Pass over whatever comes before the key frame, without decoding it.
    const int64_t key_ticks = media_.seek_points(point).ticks();
    while (PacketPtr packet = demuxer_.Next()) {
      if ((packet->flags & AV_PKT_FLAG_KEY) != 0 &&
          (packet->pts == AV_NOPTS_VALUE || packet->pts >= key_ticks)) {
        queue_.push_back(std::move(packet));
        needed_ = 1;
        return true;
      }
    }
    return false;
  }

  // Null once the range needs no more. A packet shown after the range waits in the queue, and is
  // decoded only if a later one that falls inside the range may refer to it.
  PacketPtr NextNeededPacket() {
    // No codec reorders further than this.
    constexpr size_t kMaxReorder = 32;
    while (needed_ == 0 && !exhausted_) {
      PacketPtr packet = demuxer_.Next();
      if (!packet) {
        exhausted_ = true;
        break;
      }
      const bool later = packet->pts != AV_NOPTS_VALUE && packet->pts >= end_;
      exhausted_ = later && (packet->dts >= end_ || queue_.size() >= kMaxReorder);
      queue_.push_back(std::move(packet));
      if (!later) needed_ = queue_.size();
    }
    if (needed_ == 0) return nullptr;
    --needed_;
    PacketPtr packet = std::move(queue_.front());
    queue_.pop_front();
    return packet;
  }

  // The frame's time, or nothing if it has no place in the film.
  std::optional<int64_t> TimeOf(const AVFrame& frame) const {
    const int64_t ticks = frame.best_effort_timestamp;
    if (ticks == AV_NOPTS_VALUE || ticks > film_.duration_ticks() + film_.ticks_per_second()) {
      if (last_ticks_) return *last_ticks_ + usual_step_;
      return from_start_ ? std::optional<int64_t>(0) : std::nullopt;
    }
    if (last_ticks_ && ticks <= *last_ticks_) return std::nullopt;
    return ticks;
  }

  // On the way from a key frame to the range, passes over the pictures that no other refers to.
  // Only H.264 marks those for certain, and only times that run out of order are surely true ones.
  int Send(const AVPacket* packet) {
    const bool timed = packet != nullptr && packet->pts != AV_NOPTS_VALUE;
    const bool needless = timed && decoder_->codec_id == AV_CODEC_ID_H264 &&
                          packet->pts < latest_sent_ && packet->pts < start_;
    if (timed) latest_sent_ = std::max(latest_sent_, packet->pts);
    decoder_->skip_frame = needless ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
    if (!timed || !is_disposable_) return SendPacket(*decoder_, packet);
    if (!(*is_disposable_)({packet->data, static_cast<size_t>(packet->size)}))
      return SendAndPeek(*packet);
    // Until a picture has come out, it is not known that the stream is progressive.
    const bool may_skip = last_ticks_ && packet->pts >= start_ && packet->pts < end_ &&
                          (packet->flags & AV_PKT_FLAG_CORRUPT) == 0;
    return may_skip && skimmer_->LeavesOut(packet->pts) ? 0 : SendPacket(*decoder_, packet);
  }

  int SendAndPeek(const AVPacket& packet) {
    buffers_taken_ = 0;
    const int code = SendPacket(*decoder_, &packet);
    FramePtr frame = std::move(filling_);
    // More buffers mean grain or damage, and then it is unsure which holds the picture.
    if (code < 0 || buffers_taken_ != 1 || !frame || IsOnGpu(*frame)) return code;
    frame->width = std::min(frame->width, decoder_->width);
    frame->height = std::min(frame->height, decoder_->height);
    skimmer_->Peek({std::move(frame), packet.pts});
    return code;
  }

  std::optional<Picture> Decode() {
    FramePtr frame = NewFrame();
    while (true) {
      const int code = ReceiveFrame(*decoder_, *frame);
      if (code == AVERROR_EOF) return std::nullopt;
      if (code == AVERROR(ENOMEM)) throw std::bad_alloc();
      if (code < 0) {
        if (code != AVERROR(EAGAIN)) ++damaged_;
        const int sent = Send(NextNeededPacket().get());
        if (sent == AVERROR_EOF) return std::nullopt;
        // Pictures that refer to what came before a seek are refused too, and that is no damage.
        if (sent < 0 && last_ticks_) ++damaged_;
        continue;
      }
      const std::optional<int64_t> ticks = TimeOf(*frame);
      if (!ticks) continue;
      last_ticks_ = ticks;
      // Each field may have a packet of its own, and a picture may not get its packet's time.
      if (IsInterlaced(*frame) || frame->pts != *ticks) is_disposable_.reset();
      if (frame->decode_error_flags != 0 && *ticks >= start_) ++damaged_;
      frame->sample_aspect_ratio =
          av_guess_sample_aspect_ratio(&demuxer_.input(), &demuxer_.stream(), frame.get());
      return Picture{std::move(frame), *ticks};
    }
  }

  const Film& film_;
  const Media& media_;
  Demuxer demuxer_;
  Skimmer* skimmer_;
  // Nothing where no picture may be left out.
  std::optional<DisposableTest> is_disposable_;
  // Since the last packet that may be peeked at, and the first of them.
  int64_t buffers_taken_ = 0;
  FramePtr filling_;
  CodecPtr decoder_;
  int64_t usual_step_;

  int64_t start_ = 0;
  int64_t end_ = 0;
  std::deque<PacketPtr> queue_;
  size_t needed_ = 0;
  int64_t latest_sent_ = INT64_MIN;
  bool exhausted_ = false;
  bool from_start_ = true;
  std::optional<Picture> ahead_;
  std::optional<int64_t> last_ticks_;
  int64_t damaged_ = 0;
};

VideoReader::VideoReader(const Film& film, const Media& media)
    : state_(std::make_unique<State>(film, media, nullptr)) {}

VideoReader::VideoReader(const Film& film, const Media& media, Skimmer& skimmer)
    : state_(std::make_unique<State>(film, media, &skimmer)) {}

VideoReader::~VideoReader() = default;

void VideoReader::Seek(int64_t start_ticks, int64_t end_ticks) {
  state_->Seek(start_ticks, end_ticks);
}

std::optional<Picture> VideoReader::Next() { return state_->Next(); }

int64_t VideoReader::damaged() const { return state_->damaged(); }

}  // namespace cineloom
