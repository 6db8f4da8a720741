#include "media/audio_reader.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "base/files.h"
#include "base/time.h"
#include "media/demuxer.h"
#include "media/resampler.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"

namespace cineloom {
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
      const int code = ReceiveFrame(*decoder_, *frame);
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
      if (SendPacket(*decoder_, packet.get()) == AVERROR_EOF) return nullptr;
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
