#include "media/audio_reader.h"

extern "C" {
#include <libswresample/swresample.h>
}

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "base/files.h"
#include "base/time.h"
#include "media/demuxer.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

// Mixing several channels into two can pass full scale; bend such peaks rather than clip them.
float Limit(float sample) {
  constexpr float kKnee = 0.9F;
  const float over = std::abs(sample) - kKnee;
  if (over <= 0) return sample;
  return std::copysign(kKnee + (1 - kKnee) * over / (over + 1 - kKnee), sample);
}

// Brings one unbroken run of frames of one format to stereo at kSampleRate.
class Resampler {
 public:
  explicit Resampler(const AVFrame& like)
      : format_(like.format), rate_(like.sample_rate), channels_(like.ch_layout.nb_channels) {
    AVChannelLayout stereo{};
    av_channel_layout_default(&stereo, kChannels);
    AVChannelLayout layout = like.ch_layout;
    if (layout.order != AV_CHANNEL_ORDER_NATIVE) av_channel_layout_default(&layout, channels_);
    SwrContext* raw = nullptr;
    CheckAv(swr_alloc_set_opts2(&raw, &stereo, AV_SAMPLE_FMT_FLT, kSampleRate, &layout,
                                static_cast<AVSampleFormat>(format_), rate_, 0, nullptr),
            "cannot convert the sound");
    context_.reset(raw);
    // Mono keeps its level in both ears. Where the channels have no known places, as in masters
    // with many tracks, the first two are the mix.
    if (channels_ == 1 || layout.order != AV_CHANNEL_ORDER_NATIVE) {
      std::vector<double> matrix(static_cast<size_t>(kChannels * channels_));
      matrix[0] = matrix[channels_ + std::min(1, channels_ - 1)] = 1;
      CheckAv(swr_set_matrix(raw, matrix.data(), channels_), "cannot convert the sound");
    }
    CheckAv(swr_init(raw), "cannot convert the sound");
  }

  bool Takes(const AVFrame& frame) const {
    return frame.format == format_ && frame.sample_rate == rate_ &&
           frame.ch_layout.nb_channels == channels_;
  }

  // How much it has been given.
  Time Length() const { return {taken_, {1, rate_}}; }

  // Appends to `samples`. Null gives what is still inside.
  void Convert(const AVFrame* frame, std::vector<float>& samples) {
    const int count = frame == nullptr ? 0 : frame->nb_samples;
    const int room = std::max(swr_get_out_samples(context_.get(), count), 0);
    const size_t before = samples.size();
    samples.resize(before + static_cast<size_t>(room * kChannels));
    auto* out = reinterpret_cast<uint8_t*>(samples.data() + before);
    const int made = swr_convert(context_.get(), &out, room,
                                 frame == nullptr ? nullptr : frame->extended_data, count);
    CheckAv(made, "cannot convert the sound");
    samples.resize(before + static_cast<size_t>(made * kChannels));
    for (float& sample : std::span(samples).subspan(before)) {
      if (!std::isfinite(sample)) sample = 0;
      if (channels_ > kChannels) sample = Limit(sample);
    }
    taken_ += count;
  }

 private:
  std::unique_ptr<SwrContext, FreeBy<swr_free>> context_;
  int format_;
  int rate_;
  int channels_;
  int64_t taken_ = 0;
};

}  // namespace

class AudioReader::State {
 public:
  State(const Film& film, const Media& media)
      : tick_(TickOf(film)),
        demuxer_(film, media, media.audio_stream()),
        decoder_(OpenDecoder(demuxer_.stream(), film.ticks_per_second())) {
    if (!decoder_) {
      throw Error(ErrorKind::kBadInput, "cannot decode the sound of " + Printable(film.path()));
    }
  }

  void Seek(int64_t ticks) {
    // Containers store sound up to a second or so away from its picture.
    constexpr int64_t kMarginSeconds = 2;
    int point = demuxer_.SeekPointFor(ticks - kMarginSeconds * tick_.den);
    while (!demuxer_.Seek(point)) point /= 2;
    avcodec_flush_buffers(decoder_.get());
    // Decoders need a few packets to settle.
    decode_from_ticks_ = ticks - tick_.den / 2;
    cursor_ = buffer_start_ = Time{ticks, tick_}.In(kSampleTime);
    buffer_.clear();
    resampler_.reset();
    waiting_.reset();
    ended_ = false;
  }

  void Read(std::span<float> samples) {
    std::ranges::fill(samples, 0.0F);
    const int64_t end = cursor_ + std::ssize(samples) / kChannels;
    while (true) {
      // Take the part of the buffer that falls in [cursor_, end), and drop what comes before.
      const int64_t buffer_end = buffer_start_ + std::ssize(buffer_) / kChannels;
      const int64_t from = std::max(cursor_, buffer_start_);
      const int64_t to = std::clamp(end, buffer_start_, buffer_end);
      if (from < to) {
        std::copy_n(buffer_.begin() + (from - buffer_start_) * kChannels, (to - from) * kChannels,
                    samples.begin() + (from - cursor_) * kChannels);
      }
      buffer_.erase(buffer_.begin(), buffer_.begin() + (to - buffer_start_) * kChannels);
      buffer_start_ = to;
      if (buffer_end >= end || !Refill()) break;
    }
    cursor_ = end;
  }

 private:
  FramePtr Decode() {
    FramePtr frame = NewFrame();
    while (true) {
      const int code = avcodec_receive_frame(decoder_.get(), frame.get());
      if (code == AVERROR_EOF) return nullptr;
      if (code >= 0) {
        if (frame->sample_rate > 0 && frame->ch_layout.nb_channels > 0) return frame;
        continue;
      }
      PacketPtr packet = demuxer_.Next();
      while (packet && packet->pts != AV_NOPTS_VALUE && packet->duration > 0 &&
             packet->pts + packet->duration < decode_from_ticks_) {
        packet = demuxer_.Next();
      }
      if (avcodec_send_packet(decoder_.get(), packet.get()) == AVERROR_EOF) return nullptr;
    }
  }

  // Whether `frame` carries on the current run. Timestamps are often rounded to milliseconds, so
  // small steps in them are ignored; following each would click.
  bool Continues(const AVFrame& frame, const Resampler& run) const {
    constexpr int64_t kToleranceSamples = kSampleRate * 12 / 1000;
    if (!run.Takes(frame)) return false;
    if (frame.best_effort_timestamp == AV_NOPTS_VALUE) return true;
    const int64_t expected = run_start_ + run.Length().In(kSampleTime);
    return std::abs(Time{frame.best_effort_timestamp, tick_}.In(kSampleTime) - expected) <=
           kToleranceSamples;
  }

  // Puts more sound into the empty buffer; false at the end.
  bool Refill() {
    if (ended_) return false;
    FramePtr frame = waiting_ ? std::move(waiting_) : Decode();
    ended_ = !frame;
    if (resampler_ && (!frame || !Continues(*frame, *resampler_))) {
      resampler_->Convert(nullptr, buffer_);
      resampler_.reset();
      waiting_ = std::move(frame);
      return true;
    }
    if (!frame) return false;
    if (!resampler_) {
      if (frame->best_effort_timestamp == AV_NOPTS_VALUE) return true;
      resampler_.emplace(*frame);
      run_start_ = buffer_start_ = Time{frame->best_effort_timestamp, tick_}.In(kSampleTime);
    }
    resampler_->Convert(frame.get(), buffer_);
    return true;
  }

  Rational tick_;
  Demuxer demuxer_;
  CodecPtr decoder_;
  int64_t decode_from_ticks_ = 0;
  std::optional<Resampler> resampler_;
  FramePtr waiting_;
  bool ended_ = false;
  std::vector<float> buffer_;
  // These count samples from the film's first picture.
  int64_t cursor_ = 0;
  int64_t buffer_start_ = 0;
  int64_t run_start_ = 0;
};

AudioReader::AudioReader(const Film& film, const Media& media)
    : state_(media.audio_stream() < 0 ? nullptr : std::make_unique<State>(film, media)) {}

AudioReader::~AudioReader() = default;

void AudioReader::Seek(int64_t ticks) {
  if (state_) state_->Seek(ticks);
}

void AudioReader::Read(std::span<float> samples) {
  if (state_) {
    state_->Read(samples);
  } else {
    std::ranges::fill(samples, 0.0F);
  }
}

}  // namespace cineloom
