#include "media/video_trace.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "media/audio_reader.h"
#include "media/demuxer.h"
#include "media/painting.h"
#include "media/resampler.h"

namespace cineloom {
namespace {

class VideoExaminer {
 public:
  VideoExaminer(const std::filesystem::path& path, Rational rate) : rate_(rate) {
    // Our own header says all, so no frame is decoded twice to learn about the streams.
    CheckAv(OpenLocalFile(path, "mov", input_, /*probe=*/false), "it does not open");
    for (const AVStream* stream : std::span(input_->streams, input_->nb_streams)) {
      const CodecPtr& decoder = decoders_.emplace_back(OpenDecoder(*stream, stream->time_base.den));
      // Smoothing block edges is much of the cost, and changes nothing that is measured.
      if (decoder) decoder->skip_loop_filter = AVDISCARD_ALL;
    }
  }

  DecodedVideo Run(const Checkpoint& checkpoint) && {
    const PacketPtr packet = NewPacket();
    const auto bytes = static_cast<double>(std::max<int64_t>(avio_size(input_->pb), 1));
    while (ReadPacket(*input_, *packet, found_.damaged)) {
      checkpoint(std::clamp(static_cast<double>(packet->pos) / bytes, 0.0, 1.0));
      Decode(packet->stream_index, packet.get());
    }
    for (size_t stream = 0; stream < decoders_.size(); ++stream) Decode(stream, nullptr);
    return std::move(found_);
  }

 private:
  void Decode(size_t stream, const AVPacket* packet) {
    AVCodecContext* decoder = stream < decoders_.size() ? decoders_[stream].get() : nullptr;
    if (decoder == nullptr) return;
    int code = avcodec_send_packet(decoder, packet);
    while (code >= 0 && (code = avcodec_receive_frame(decoder, frame_.get())) >= 0) {
      if (frame_->decode_error_flags != 0) ++found_.damaged;
      const Time time{frame_->pts, {1, decoder->pkt_timebase.den}};
      if (decoder->codec_type == AVMEDIA_TYPE_VIDEO) {
        if (time.In(rate_.Inverse()) != std::ssize(found_.trace.lumas)) ++found_.mistimed;
        found_.trace.AddPicture(*frame_);
      } else {
        TakeSound(time);
      }
    }
    if (code != AVERROR(EAGAIN) && code != AVERROR_EOF) ++found_.damaged;
  }

  void TakeSound(const Time& time) {
    if (!resampler_) found_.sound_delay_seconds = time.Seconds();
    if (!resampler_ || !resampler_->Takes(*frame_)) resampler_.emplace(*frame_);
    sound_.clear();
    resampler_->Convert(frame_.get(), sound_);
    found_.trace.AddSound(sound_);
  }

  Rational rate_;
  InputPtr input_;
  std::vector<CodecPtr> decoders_;
  FramePtr frame_ = NewFrame();
  std::optional<Resampler> resampler_;
  std::vector<float> sound_;
  DecodedVideo found_;
};

}  // namespace

void VideoTrace::AddPicture(const AVFrame& frame) {
  width = frame.width;
  height = frame.height;
  lumas.push_back(MeanLuma(LumaOf(frame)));
}

void VideoTrace::AddSound(std::span<const float> sound) {
  constexpr int64_t kStepOfTrace = kSampleRate / kLevelsPerSecond;
  while (!sound.empty()) {
    if (samples % kStepOfTrace == 0) energies.push_back(0);
    const int64_t count =
        std::min(kStepOfTrace - samples % kStepOfTrace, std::ssize(sound) / kChannels);
    const std::span<const float> part = sound.first(count * kChannels);
    energies.back() += std::inner_product(part.begin(), part.end(), part.begin(), 0.0F);
    samples += count;
    sound = sound.subspan(part.size());
  }
}

DecodedVideo DecodeVideo(const std::filesystem::path& path, Rational rate,
                         const Checkpoint& checkpoint) {
  return VideoExaminer(path, rate).Run(checkpoint);
}

}  // namespace cineloom
