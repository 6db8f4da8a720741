#include "media/sound_track.h"

extern "C" {
#include <libswresample/swresample.h>
}

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <span>
#include <tuple>

#include "base/files.h"
#include "media/demuxer.h"

namespace cineloom {
namespace {

// As with films, only containers that hold their own media.
constexpr const char* kTrackContainers =
    "aac,ac3,aiff,asf,avi,caf,flac,flv,matroska,mov,mp3,mpeg,mpegts,mxf,ogg,w64,wav";

class TrackDecoder {
 public:
  using Receiver = std::function<void(std::span<const int16_t> interleaved)>;

  explicit TrackDecoder(const std::filesystem::path& path)
      : failure_("cannot read the sound of " + Printable(path)) {
    const InputFile readable(path);
    CheckAv(OpenLocalFile(path, kTrackContainers, input_), failure_, ErrorKind::kBadInput);
    stream_ = av_find_best_stream(input_.get(), AVMEDIA_TYPE_AUDIO, -1, -1, nullptr, 0);
  }

  std::optional<double> Seconds() const {
    if (stream_ < 0) return std::nullopt;
    const AVStream& stream = *input_->streams[stream_];
    if (stream.duration > 0) return static_cast<double>(stream.duration) * av_q2d(stream.time_base);
    return static_cast<double>(std::max<int64_t>(input_->duration, 0)) / AV_TIME_BASE;
  }

  void Decode(int rate, int channels, const Receiver& receive) {
    if (stream_ < 0) throw Error(ErrorKind::kBadInput, failure_ + ": it has no sound track");
    const AVStream& stream = *input_->streams[stream_];
    const CodecPtr decoder = OpenDecoder(stream, stream.time_base.den);
    if (!decoder) throw Error(ErrorKind::kBadInput, failure_ + ": there is no decoder for it");
    rate_ = rate;
    channels_ = channels;
    const PacketPtr packet = NewPacket();
    const FramePtr frame = NewFrame();
    int64_t damaged = 0;
    for (bool more = true; more; av_packet_unref(packet.get())) {
      more = ReadPacket(*input_, *packet, damaged);
      if (more && packet->stream_index != stream_) continue;
      avcodec_send_packet(decoder.get(), more ? packet.get() : nullptr);
      while (avcodec_receive_frame(decoder.get(), frame.get()) >= 0) {
        Suit(*frame, receive);
        Convert(frame.get(), receive);
      }
    }
    if (!converter_) throw Error(ErrorKind::kBadInput, failure_ + ": none of it can be decoded");
    Convert(nullptr, receive);
  }

 private:
  void Suit(const AVFrame& frame, const Receiver& receive) {
    const std::tuple form{frame.format, frame.sample_rate, frame.ch_layout.nb_channels};
    if (converter_ && form == form_) return;
    if (converter_) Convert(nullptr, receive);
    form_ = form;
    AVChannelLayout wanted{};
    av_channel_layout_default(&wanted, channels_);
    AVChannelLayout given = frame.ch_layout;
    if (given.order != AV_CHANNEL_ORDER_NATIVE)
      av_channel_layout_default(&given, frame.ch_layout.nb_channels);
    SwrContext* raw = nullptr;
    CheckAv(swr_alloc_set_opts2(&raw, &wanted, AV_SAMPLE_FMT_S16, rate_, &given,
                                static_cast<AVSampleFormat>(frame.format), frame.sample_rate, 0,
                                nullptr),
            failure_, ErrorKind::kBadInput);
    converter_.reset(raw);
    CheckAv(swr_init(raw), failure_, ErrorKind::kBadInput);
  }

  // Null gives what is still inside.
  void Convert(const AVFrame* frame, const Receiver& receive) {
    const int count = frame == nullptr ? 0 : frame->nb_samples;
    const int room = std::max(swr_get_out_samples(converter_.get(), count), 1);
    std::vector<int16_t> samples(static_cast<size_t>(room) * channels_);
    auto* out = reinterpret_cast<uint8_t*>(samples.data());
    const int made = swr_convert(converter_.get(), &out, room,
                                 frame == nullptr ? nullptr : frame->extended_data, count);
    CheckAv(made, failure_, ErrorKind::kBadInput);
    receive(std::span(samples).first(static_cast<size_t>(made) * channels_));
  }

  std::string failure_;
  InputPtr input_;
  int stream_ = -1;
  int rate_ = 0;
  int channels_ = 0;
  std::tuple<int, int, int> form_;
  std::unique_ptr<SwrContext, FreeBy<swr_free>> converter_;
};

// MP3 needs no container: a file is its frames, end to end.
class Mp3Encoder {
 public:
  static constexpr int kRate = 44100;
  static constexpr int kStereo = 2;

  Mp3Encoder() {
    const AVCodec* codec = avcodec_find_encoder_by_name("libmp3lame");
    if (codec == nullptr)
      throw Error(ErrorKind::kSystem, "this build of FFmpeg lacks the encoder libmp3lame");
    encoder_.reset(Allocated(avcodec_alloc_context3(codec)));
    encoder_->sample_fmt = AV_SAMPLE_FMT_S16P;
    encoder_->sample_rate = kRate;
    av_channel_layout_default(&encoder_->ch_layout, kStereo);
    encoder_->time_base = {1, kRate};
    encoder_->bit_rate = 192'000;
    CheckAv(avcodec_open2(encoder_.get(), nullptr, nullptr), kFailure);
  }

  void Add(std::span<const int16_t> samples) {
    waiting_.insert(waiting_.end(), samples.begin(), samples.end());
    while (std::ssize(waiting_) >= int64_t{encoder_->frame_size} * kStereo)
      EncodeWaiting(encoder_->frame_size);
  }

  std::string Finish() {
    if (!waiting_.empty()) EncodeWaiting(static_cast<int>(waiting_.size()) / kStereo);
    Encode(nullptr);
    return std::move(bytes_);
  }

 private:
  static constexpr const char* kFailure = "cannot encode sound as MP3";

  void EncodeWaiting(int count) {
    const FramePtr frame = NewFrame();
    frame->format = AV_SAMPLE_FMT_S16P;
    frame->sample_rate = kRate;
    frame->nb_samples = count;
    frame->pts = taken_;
    av_channel_layout_default(&frame->ch_layout, kStereo);
    CheckAv(av_frame_get_buffer(frame.get(), 0), kFailure);
    for (int channel = 0; channel < kStereo; ++channel) {
      auto* plane = reinterpret_cast<int16_t*>(frame->data[channel]);
      for (int i = 0; i < count; ++i) plane[i] = waiting_[i * kStereo + channel];
    }
    waiting_.erase(waiting_.begin(), waiting_.begin() + int64_t{count} * kStereo);
    taken_ += count;
    Encode(frame.get());
  }

  void Encode(const AVFrame* frame) {
    CheckAv(avcodec_send_frame(encoder_.get(), frame), kFailure);
    const PacketPtr packet = NewPacket();
    while (avcodec_receive_packet(encoder_.get(), packet.get()) >= 0)
      bytes_.append(reinterpret_cast<const char*>(packet->data), packet->size);
  }

  CodecPtr encoder_;
  std::vector<int16_t> waiting_;
  int64_t taken_ = 0;
  std::string bytes_;
};

}  // namespace

std::optional<double> SoundTrackSeconds(const std::filesystem::path& path) {
  return TrackDecoder(path).Seconds();
}

std::vector<int16_t> MonoSoundTrack(const std::filesystem::path& path, int rate) {
  std::vector<int16_t> all;
  TrackDecoder(path).Decode(rate, 1, [&](std::span<const int16_t> samples) {
    all.insert(all.end(), samples.begin(), samples.end());
  });
  return all;
}

std::string SoundTrackAsMp3(const std::filesystem::path& path) {
  TrackDecoder decoder(path);
  Mp3Encoder encoder;
  decoder.Decode(Mp3Encoder::kRate, Mp3Encoder::kStereo,
                 [&](std::span<const int16_t> samples) { encoder.Add(samples); });
  return encoder.Finish();
}

}  // namespace cineloom
