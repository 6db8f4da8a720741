#include "media/probe.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>

#include "base/files.h"
#include "base/time.h"
#include "media/demuxer.h"
#include "media/embedded_subtitles.h"
#include "media/packet_index.h"
#include "media/stream_facts.h"
#include "schema/memory.pb.h"
#include "schema/notices.h"
#include "schema/stages.h"

namespace cineloom {
namespace {

constexpr int kMaxFilmHours = 100;
constexpr int64_t kMaxFilmPictures = 25'000'000;

int64_t TicksPerSecond(const AVStream& video) {
  const int64_t both = std::lcm(int64_t{video.time_base.den}, kMilliseconds.den);
  // libav's time bases are ints. A clock too fine to multiply is finer than a microsecond already.
  return both <= INT_MAX ? both : video.time_base.den;
}

// One pass over the packets of every stream.
class Scan {
 public:
  // `memory` says what was asked for.
  Scan(const std::filesystem::path& path, Memory& memory)
      : path_(path),
        memory_(memory),
        input_(OpenContainer(path)),
        video_(RequirePictureStream()),
        ticks_per_second_(TicksPerSecond(video_)),
        decoder_(OpenDecoder(video_, ticks_per_second_)),
        index_(*input_, ticks_per_second_, *memory.mutable_media()),
        subtitles_(*input_, ticks_per_second_) {
    if (!decoder_) {
      Refuse(fmt::format("its picture ({}) cannot be decoded",
                         avcodec_get_name(video_.codecpar->codec_id)));
    }
    RefuseIfTooLong(PromisedSeconds());
  }

  void Read(const Checkpoint& checkpoint) {
    const auto size = static_cast<double>(std::max<int64_t>(avio_size(input_->pb), 1));
    const PacketPtr packet = NewPacket();
    while (ReadPacket(*input_, *packet, damaged_)) {
      position_ = std::max(position_, packet->pos);
      checkpoint(static_cast<double>(position_) / size);
      if (packet->stream_index == video_.index) {
        if (++pictures_ > kMaxFilmPictures)
          Refuse(fmt::format("it has over {} pictures, the limit; split it", kMaxFilmPictures));
        if (pictures_ == 1) times_are_made_up_ = LacksShowingOrder(*packet);
        if (times_are_made_up_) packet->pts = AV_NOPTS_VALUE;
        Retime(*input_, ticks_per_second_, 0, *packet);
        index_.Add(*packet, packet->pos >= 0 ? packet->pos : position_);
        DecodeFirstPicture(packet.get());
      } else {
        Retime(*input_, ticks_per_second_, index_.offset_ticks(), *packet);
        subtitles_.Add(*packet);
      }
      const int64_t time = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
      if (time != AV_NOPTS_VALUE) end_ = std::max(end_, av_sat_add64(time, packet->duration));
    }
    DecodeFirstPicture(nullptr);
  }

  void Describe() {
    if (!first_) Refuse("none of its pictures can be decoded");
    const int64_t origin = first_->best_effort_timestamp;
    if (origin == AV_NOPTS_VALUE) Refuse("its pictures carry no times");
    index_.Finish(origin);
    RefuseIfCutShort();

    Media& media = *memory_.mutable_media();
    Film& film = *memory_.mutable_film();
    film.set_path(path_.native());
    film.set_ticks_per_second(ticks_per_second_);
    media.set_container(input_->iformat->name);
    media.set_origin_ticks(origin);
    DescribePicture(*input_, video_, *first_, film, media);
    const Rational rate = UsualRate(
        *input_, video_, {index_.usual_step_ticks(), {1, ticks_per_second_}}, media.interlaced());
    media.set_rate_num(static_cast<int>(rate.num));
    media.set_rate_den(static_cast<int>(rate.den));
    film.set_duration_ticks(index_.duration_ticks() > 0
                                ? index_.duration_ticks()
                                : Time{1, rate.Inverse()}.In({1, ticks_per_second_}));
    RefuseIfTooLong(Time{film.duration_ticks(), {1, ticks_per_second_}}.Seconds());
    DescribeSound(*input_, film.asked().audio_language(), memory_);
    if (IsAvi() || times_are_made_up_) {
      // These have no presentation times. Those that libav makes up are late by the pictures that
      // the decoder holds back, so the sound must be as late.
      const int64_t held =
          Time{video_.codecpar->video_delay, rate.Inverse()}.In({1, ticks_per_second_});
      media.set_sound_offset_ticks(std::clamp<int64_t>(origin, 0, held));
    }
    if (damaged_ > 0) AddWarning(memory_, kProbeStage, "some of its packets are damaged or lost");
    subtitles_.Finish(memory_);
  }

 private:
  [[noreturn]] void Refuse(std::string_view cause) const {
    throw Error(ErrorKind::kBadInput, fmt::format("cannot use {}: {}", Printable(path_), cause));
  }

  void RefuseIfTooLong(double seconds) const {
    if (seconds <= kMaxFilmHours * 3600) return;
    Refuse(
        fmt::format("it lasts {:.0f} hours, and the limit is {}; split it, unless its clock is "
                    "damaged",
                    std::ceil(seconds / 3600), kMaxFilmHours));
  }

  bool IsAvi() const { return std::string_view(input_->iformat->name) == "avi"; }

  // The index of an MXF may not tell how its pictures are reordered, and libav then just counts.
  bool LacksShowingOrder(const AVPacket& first) const {
    return std::string_view(input_->iformat->name) == "mxf" &&
           video_.codecpar->codec_id == AV_CODEC_ID_H264 && video_.codecpar->video_delay > 0 &&
           first.pts == first.dts;
  }

  AVStream& RequirePictureStream() const {
    AVStream* stream = FindPictureStream(*input_);
    if (stream == nullptr || stream->time_base.den <= 0) Refuse("it has no moving picture");
    return *stream;
  }

  // Null drains the decoder. Errors are expected here: a recording may start between key frames.
  void DecodeFirstPicture(const AVPacket* packet) {
    if (first_) return;
    avcodec_send_packet(decoder_.get(), packet);
    // Broadcast streams have no header to tell this.
    if (const AVCodecParserContext* parser = av_stream_get_parser(&video_))
      RequireUsableSize(path_, parser->width, parser->height);
    RequireUsableSize(path_, decoder_->width, decoder_->height);
    FramePtr frame = NewFrame();
    if (avcodec_receive_frame(decoder_.get(), frame.get()) >= 0) first_ = std::move(frame);
  }

  // The length that the header states, where it states one.
  double PromisedSeconds() const {
    // libav scales an AVI's stated length down to the bytes that are there; its frame count stays.
    if (IsAvi()) {
      return static_cast<double>(video_.nb_frames) * av_q2d(video_.time_base);
    }
    const bool stated = input_->duration_estimation_method == AVFMT_DURATION_FROM_STREAM;
    return stated && input_->duration > 0 ? static_cast<double>(input_->duration) / AV_TIME_BASE
                                          : 0;
  }

  void RefuseIfCutShort() const {
    const double promised = PromisedSeconds();
    // Containers differ on whether their length counts from zero or from their first packet.
    const double start =
        std::min(Time{first_->best_effort_timestamp, {1, ticks_per_second_}}.Seconds(), 0.0);
    const double found = Time{end_, {1, ticks_per_second_}}.Seconds() - start;
    if (FallsShort(found, promised)) {
      Refuse(fmt::format("it ends at {}, but its header promises {}; is it cut short?",
                         FormatClock(found), FormatClock(promised)));
    }
  }

  std::filesystem::path path_;
  Memory& memory_;
  InputPtr input_;
  AVStream& video_;
  int64_t ticks_per_second_;
  CodecPtr decoder_;
  PacketIndex index_;
  EmbeddedSubtitles subtitles_;
  FramePtr first_;
  int64_t pictures_ = 0;
  int64_t position_ = 0;
  int64_t end_ = 0;
  int64_t damaged_ = 0;
  bool times_are_made_up_ = false;
};

}  // namespace

bool FallsShort(double found_seconds, double promised_seconds) {
  return promised_seconds - found_seconds > std::max(1.0, promised_seconds * 0.02);
}

Memory ProbeFilm(const std::filesystem::path& path, const Checkpoint& checkpoint) {
  return ProbeFilm(path, Asked(), checkpoint);
}

Memory ProbeFilm(const std::filesystem::path& path, const Asked& asked,
                 const Checkpoint& checkpoint) {
  Memory memory;
  *memory.mutable_film()->mutable_asked() = asked;
  Scan scan(path, memory);
  scan.Read(checkpoint);
  scan.Describe();
  return memory;
}

}  // namespace cineloom
