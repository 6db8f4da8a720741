#include "media/mp4_writer.h"

#include <algorithm>
#include <vector>

#include "base/files.h"
#include "media/audio_reader.h"
#include "media/libav.h"

namespace cineloom {
namespace {

struct OutputCloser {
  void operator()(AVFormatContext* output) const {
    avio_closep(&output->pb);
    avformat_free_context(output);
  }
};

CodecPtr NewEncoder(const char* name) {
  const AVCodec* codec = avcodec_find_encoder_by_name(name);
  if (codec == nullptr) {
    throw Error(ErrorKind::kSystem, std::string("this build of FFmpeg lacks the encoder ") + name);
  }
  CodecPtr encoder(Allocated(avcodec_alloc_context3(codec)));
  // x264's output depends on its thread count, and an edit must not depend on where it ran.
  encoder->thread_count = 1;
  encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  return encoder;
}

CodecPtr NewVideoEncoder(const VideoEncoding& encoding) {
  const Rational rate = encoding.rate;
  CodecPtr encoder = NewEncoder("libx264");
  encoder->width = encoding.width;
  encoder->height = encoding.height;
  encoder->pix_fmt = AV_PIX_FMT_YUV420P;
  encoder->sample_aspect_ratio = {1, 1};
  encoder->framerate = {static_cast<int>(rate.num), static_cast<int>(rate.den)};
  encoder->time_base = av_inv_q(encoder->framerate);
  encoder->color_range = AVCOL_RANGE_MPEG;
  encoder->colorspace = AVCOL_SPC_BT709;
  encoder->color_primaries = AVCOL_PRI_BT709;
  encoder->color_trc = AVCOL_TRC_BT709;
  av_opt_set(encoder->priv_data, "preset", encoding.hasty ? "ultrafast" : "veryfast", 0);
  av_opt_set_double(encoder->priv_data, "crf", encoding.crf, 0);
  av_opt_set(encoder->priv_data, "x264-params", "cpu-independent=1", 0);
  return encoder;
}

CodecPtr NewAudioEncoder() {
  CodecPtr encoder = NewEncoder("aac");
  encoder->sample_fmt = AV_SAMPLE_FMT_FLTP;
  encoder->sample_rate = kSampleRate;
  av_channel_layout_default(&encoder->ch_layout, kChannels);
  encoder->time_base = {1, kSampleRate};
  encoder->bit_rate = 192'000;
  return encoder;
}

}  // namespace

class Mp4Writer::State {
 public:
  State(const std::filesystem::path& path, const std::filesystem::path& name,
        const VideoEncoding& encoding)
      : failure_("cannot write " + Printable(name)) {
    SilenceLibav();
    const std::string url = FileUrl(path);
    AVFormatContext* raw = nullptr;
    CheckAv(avformat_alloc_output_context2(&raw, nullptr, "mp4", url.c_str()), failure_);
    output_.reset(raw);
    av_opt_set(raw->priv_data, "movflags", "+faststart", 0);
    video_ = AddTrack(NewVideoEncoder(encoding));
    audio_ = AddTrack(NewAudioEncoder());
    CheckAv(avio_open(&raw->pb, url.c_str(), AVIO_FLAG_WRITE), failure_);
    CheckAv(avformat_write_header(raw, nullptr), failure_);
  }

  void AddPicture(AVFrame& frame, bool key) {
    frame.pts = video_.next_pts++;
    frame.duration = 1;
    frame.pict_type = key ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE;
    Encode(video_, &frame);
  }

  void AddSound(std::span<const float> samples) {
    sound_.insert(sound_.end(), samples.begin(), samples.end());
    const int count = audio_.encoder->frame_size;
    while (std::ssize(sound_) >= count * kChannels) EncodeSound(count);
  }

  void Finish() {
    if (!sound_.empty()) EncodeSound(static_cast<int>(sound_.size()) / kChannels);
    Encode(video_, nullptr);
    Encode(audio_, nullptr);
    CheckAv(av_write_trailer(output_.get()), failure_);
    CheckAv(avio_closep(&output_->pb), failure_);
  }

 private:
  struct Track {
    CodecPtr encoder;
    AVStream* stream = nullptr;
    int64_t next_pts = 0;
  };

  Track AddTrack(CodecPtr encoder) {
    CheckAv(avcodec_open2(encoder.get(), nullptr, nullptr), failure_);
    AVStream* stream = Allocated(avformat_new_stream(output_.get(), nullptr));
    CheckAv(avcodec_parameters_from_context(stream->codecpar, encoder.get()), failure_);
    stream->time_base = encoder->time_base;
    stream->avg_frame_rate = encoder->framerate;
    return {std::move(encoder), stream};
  }

  void EncodeSound(int count) {
    const FramePtr frame = NewFrame();
    frame->format = AV_SAMPLE_FMT_FLTP;
    frame->sample_rate = kSampleRate;
    frame->nb_samples = count;
    av_channel_layout_default(&frame->ch_layout, kChannels);
    CheckAv(av_frame_get_buffer(frame.get(), 0), failure_);
    for (int channel = 0; channel < kChannels; ++channel) {
      auto* plane = reinterpret_cast<float*>(frame->data[channel]);
      for (int i = 0; i < count; ++i) plane[i] = sound_[i * kChannels + channel];
    }
    sound_.erase(sound_.begin(), sound_.begin() + count * kChannels);
    frame->pts = audio_.next_pts;
    audio_.next_pts += count;
    Encode(audio_, frame.get());
  }

  // Null drains the encoder.
  void Encode(const Track& track, const AVFrame* frame) {
    CheckAv(avcodec_send_frame(track.encoder.get(), frame), failure_);
    const PacketPtr packet = NewPacket();
    while (true) {
      const int code = avcodec_receive_packet(track.encoder.get(), packet.get());
      if (code == AVERROR(EAGAIN) || code == AVERROR_EOF) return;
      CheckAv(code, failure_);
      if (packet->duration == 0) packet->duration = 1;
      av_packet_rescale_ts(packet.get(), track.encoder->time_base, track.stream->time_base);
      packet->stream_index = track.stream->index;
      CheckAv(av_interleaved_write_frame(output_.get(), packet.get()), failure_);
    }
  }

  std::string failure_;
  std::unique_ptr<AVFormatContext, OutputCloser> output_;
  Track video_;
  Track audio_;
  std::vector<float> sound_;
};

Mp4Writer::Mp4Writer(const std::filesystem::path& path, const std::filesystem::path& name,
                     const VideoEncoding& encoding)
    : state_(std::make_unique<State>(path, name, encoding)) {}

Mp4Writer::~Mp4Writer() = default;

void Mp4Writer::AddPicture(AVFrame& frame, bool key) { state_->AddPicture(frame, key); }

void Mp4Writer::AddSound(std::span<const float> samples) { state_->AddSound(samples); }

void Mp4Writer::Finish() { state_->Finish(); }

}  // namespace cineloom
