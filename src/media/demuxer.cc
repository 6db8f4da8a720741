#include "media/demuxer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <tuple>
#include <vector>

#include "base/files.h"
#include "base/time.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

// Containers that hold their own media. Playlists and the like would open other files.
constexpr const char* kContainers =
    "asf,avi,dv,flv,ivf,matroska,mov,mpeg,mpegts,mxf,nut,ogg,rm,wtv,yuv4mpegpipe";

constexpr int kMaxPictureSide = 16384;

// Learns what the header leaves unsaid, by decoding a little.
int FindStreams(AVFormatContext& input) {
  std::vector<AVDictionary*> options(input.nb_streams);
  for (AVDictionary*& one : options) av_dict_set_int(&one, "max_pixels", kMaxPicturePixels, 0);
  const int code = avformat_find_stream_info(&input, options.data());
  for (AVDictionary*& one : options) av_dict_free(&one);
  return code;
}

// libav gives up on a stream's sound after some seconds, and in a recording it may start later.
bool AwaitsSound(const AVFormatContext& input) {
  bool awaited = false;
  for (const AVStream* stream : std::span(input.streams, input.nb_streams)) {
    const AVCodecParameters& codec = *stream->codecpar;
    if (codec.codec_type != AVMEDIA_TYPE_AUDIO) continue;
    if (codec.sample_rate > 0) return false;
    awaited |= avcodec_find_decoder(codec.codec_id) != nullptr;
  }
  return awaited;
}

void RefuseHugePicture(const std::filesystem::path& path, const AVFormatContext& input) {
  if (const AVStream* picture = FindPictureStream(input))
    RequireUsableSize(path, picture->codecpar->width, picture->codecpar->height);
}

bool IsPlaylist(std::string_view head) {
  return std::ranges::any_of(
      std::array{"#EXTM3U", "ffconcat", "<MPD", "[playlist]"},
      [&](const char* mark) { return head.find(mark) != std::string_view::npos; });
}

std::string WhyNotOpened(const std::filesystem::path& path, int code) {
  const InputFile file(path);
  if (file.size() == 0) return "the file is empty";
  if (IsPlaylist(file.Read(0, 512)))
    return "it is a playlist and not a film; give the files that it lists";
  if (file.Read(4, 4) == "ftyp") return "its index (moov) is missing or damaged; is it cut short?";
  if (code == AVERROR_INVALIDDATA || code == AVERROR(EINVAL) || code == AVERROR_EOF) {
    return "it is not a film in a known container, or its header is damaged";
  }
  return AvErrorText(code);
}

}  // namespace

int OpenLocalFile(const std::filesystem::path& path, const char* formats, InputPtr& input,
                  bool probe) {
  SilenceLibav();
  AVFormatContext* raw = Allocated(avformat_alloc_context());
  av_opt_set(raw, "protocol_whitelist", "file", 0);
  av_opt_set(raw, "format_whitelist", formats, 0);
  const int code = avformat_open_input(&raw, FileUrl(path).c_str(), nullptr, nullptr);
  input.reset(raw);
  return code >= 0 && probe ? FindStreams(*raw) : code;
}

InputPtr OpenContainer(const std::filesystem::path& path) {
  const InputFile readable(path);
  InputPtr input;
  const auto check = [&](int code) {
    if (code < 0) {
      throw Error(ErrorKind::kBadInput,
                  fmt::format("cannot open {}: {}", Printable(path), WhyNotOpened(path, code)));
    }
    RefuseHugePicture(path, *input);
  };
  check(OpenLocalFile(path, kContainers, input, /*probe=*/false));
  check(FindStreams(*input));
  if (!AwaitsSound(*input)) return input;
  check(OpenLocalFile(path, kContainers, input, /*probe=*/false));
  input->probesize = int64_t{128} << 20;
  input->max_analyze_duration = int64_t{600} * AV_TIME_BASE;
  check(FindStreams(*input));
  return input;
}

void RequireUsableSize(const std::filesystem::path& path, int width, int height) {
  if (std::max(width, height) <= kMaxPictureSide && int64_t{width} * height <= kMaxPicturePixels)
    return;
  throw Error(
      ErrorKind::kBadInput,
      fmt::format("cannot use {}: its picture is {}x{}, and the limit is {} on a side and "
                  "{} million pixels; scale it down",
                  Printable(path), width, height, kMaxPictureSide, kMaxPicturePixels / 1'000'000));
}

AVStream* FindPictureStream(const AVFormatContext& input) {
  constexpr int kStills = AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS;
  AVStream* best = nullptr;
  std::tuple<bool, int64_t> best_rank{false, -1};
  for (AVStream* stream : std::span(input.streams, input.nb_streams)) {
    const AVCodecParameters& codec = *stream->codecpar;
    const int64_t pixels = int64_t{codec.width} * codec.height;
    if (codec.codec_type != AVMEDIA_TYPE_VIDEO || (stream->disposition & kStills) != 0) continue;
    const std::tuple rank{(stream->disposition & AV_DISPOSITION_DEFAULT) != 0, pixels};
    if (rank > best_rank) {
      best = stream;
      best_rank = rank;
    }
  }
  return best;
}

bool IsBroadcastStream(const AVFormatContext& input) {
  return std::string_view(input.iformat->name).starts_with("mpeg");
}

bool ReadPacket(AVFormatContext& input, AVPacket& packet, int64_t& damaged) {
  // A demuxer that keeps failing has nothing more to give.
  constexpr int kMaxFailures = 100;
  for (int failures = 0; failures < kMaxFailures; ++failures) {
    av_packet_unref(&packet);
    const int64_t complaints = DemuxerComplaints();
    const int code = av_read_frame(&input, &packet);
    // Matroska's reader skips to the next cluster, and tells only the log.
    if (DemuxerComplaints() > complaints &&
        std::string_view(input.iformat->name).starts_with("matroska"))
      ++damaged;
    if (code >= 0) {
      if ((packet.flags & AV_PKT_FLAG_CORRUPT) != 0) ++damaged;
      return true;
    }
    // A failing disk must not pass for the end of the film.
    if (input.pb != nullptr && input.pb->error != AVERROR_EOF) {
      CheckAv(input.pb->error, "cannot read " + Printable(input.url), ErrorKind::kBadInput);
    }
    if (code == AVERROR_EOF) return false;
    if (code != AVERROR(EAGAIN)) ++damaged;
  }
  return false;
}

void Retime(const AVFormatContext& input, int64_t ticks_per_second, int64_t offset_ticks,
            AVPacket& packet) {
  av_packet_rescale_ts(&packet, input.streams[packet.stream_index]->time_base,
                       {1, static_cast<int>(ticks_per_second)});
  if (packet.pts != AV_NOPTS_VALUE) packet.pts = av_sat_add64(packet.pts, offset_ticks);
  if (packet.dts != AV_NOPTS_VALUE) packet.dts = av_sat_add64(packet.dts, offset_ticks);
}

Demuxer::Demuxer(const Film& film, const Media& media, int stream, bool may_come_late)
    : film_(film), media_(media), stream_(stream), may_come_late_(may_come_late) {
  Open();
}

void Demuxer::Open() {
  input_ = OpenContainer(film_.path());
  const int last_needed = std::max(may_come_late_ ? 0 : stream_, media_.video_stream());
  if (static_cast<int>(input_->nb_streams) <= last_needed) {
    throw Error(ErrorKind::kBadInput,
                Printable(film_.path()) + " has changed since it was analysed; analyse it again");
  }
  // The picture stream stays on even for sound, as seeks go by it.
  for (AVStream* stream : std::span(input_->streams, input_->nb_streams)) {
    if (stream->index != stream_ && stream->index != media_.video_stream()) {
      stream->discard = AVDISCARD_ALL;
    }
  }
  at_start_ = true;
  position_ = 0;
}

int Demuxer::SeekPointFor(int64_t ticks) const {
  const auto& points = media_.seek_points();
  const auto after = std::ranges::upper_bound(points, ticks, {}, &SeekPoint::ticks);
  return std::max(static_cast<int>(after - points.begin()) - 1, 0);
}

bool Demuxer::Seek(int point) {
  if (point == 0) {
    if (!at_start_) Open();  // Seeking there would lose packets that come before the first picture.
    return true;
  }
  at_start_ = false;
  const SeekPoint& target = media_.seek_points(point);
  position_ = target.position();
  if (IsBroadcastStream(*input_)) {
    return position_ >= 0 && av_seek_frame(input_.get(), -1, position_, AVSEEK_FLAG_BYTE) >= 0;
  }
  const AVRational base = input_->streams[media_.video_stream()]->time_base;
  const Time time{target.ticks() + media_.origin_ticks(), TickOf(film_)};
  return av_seek_frame(input_.get(), media_.video_stream(), time.In({base.num, base.den}),
                       AVSEEK_FLAG_BACKWARD) >= 0;
}

int64_t Demuxer::ClockOffset() const {
  const auto& jumps = media_.clock_jumps();
  const auto next = std::ranges::upper_bound(jumps, position_, {}, &ClockJump::position);
  return next == jumps.begin() ? 0 : std::prev(next)->offset_ticks();
}

PacketPtr Demuxer::Next() {
  at_start_ = false;
  PacketPtr packet = NewPacket();
  do {
    if (!ReadPacket(*input_, *packet, damaged_)) return nullptr;
  } while (packet->stream_index != stream_);
  if (packet->pos >= 0) position_ = packet->pos;
  // The probe shifts the sound of an MXF only if its pictures' times are made up.
  if (stream_ == media_.video_stream() && media_.container() == "mxf" &&
      media_.sound_offset_ticks() > 0) {
    packet->pts = AV_NOPTS_VALUE;
  }
  const int64_t own_offset = stream_ == media_.audio_stream() ? media_.sound_offset_ticks() : 0;
  Retime(*input_, film_.ticks_per_second(), ClockOffset() + own_offset - media_.origin_ticks(),
         *packet);
  return packet;
}

}  // namespace cineloom
