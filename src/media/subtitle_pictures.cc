#include "media/subtitle_pictures.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

#include "base/files.h"
#include "media/demuxer.h"
#include "media/stream_facts.h"
#include "schema/memory.pb.h"
#include "subtitles/timed_text.h"

namespace cineloom {
namespace {

// A picture that states no end stays until the next, but not for longer than this.
constexpr int64_t kLongestOpenPictureMs = 30'000;
constexpr int64_t kMaxSubtitleSide = 4096;

SubtitleBitmap BitmapOf(const AVSubtitleRect& rect) {
  std::array<uint32_t, AVPALETTE_COUNT> colours{};
  std::memcpy(colours.data(), rect.data[1],
              sizeof(uint32_t) * std::clamp(rect.nb_colors, 0, AVPALETTE_COUNT));
  SubtitleBitmap bitmap{rect.w, rect.h, {}, {}};
  bitmap.luma.reserve(size_t{1} * rect.w * rect.h);
  bitmap.alpha.reserve(size_t{1} * rect.w * rect.h);
  for (ptrdiff_t y = 0; y < rect.h; ++y) {
    for (const uint8_t index : std::span(rect.data[0] + y * rect.linesize[0], rect.w)) {
      const uint32_t argb = colours[index];
      const uint32_t luma = 77 * (argb >> 16 & 255) + 150 * (argb >> 8 & 255) + 29 * (argb & 255);
      bitmap.luma.push_back(static_cast<uint8_t>(luma >> 8));
      bitmap.alpha.push_back(static_cast<uint8_t>(argb >> 24));
    }
  }
  return bitmap;
}

// Turns packets, which each replace what is on the screen, into pictures that have an end.
class SubtitleScreen {
 public:
  SubtitleScreen(std::string name, int64_t ticks_per_second, const SubtitlePictureVisitor& visit)
      : name_(std::move(name)), ticks_per_second_(ticks_per_second), visit_(visit) {}

  void Add(const AVStream& stream, const AVPacket& packet) {
    if (!decoder_) decoder_ = OpenDecoder(stream, ticks_per_second_);
    if (!decoder_) throw Error(ErrorKind::kBadInput, "cannot decode the subtitles of " + name_);
    AVSubtitle subtitle{};
    int got = 0;
    if (avcodec_decode_subtitle2(decoder_.get(), &subtitle, &got, &packet) < 0) ++damaged_;
    if (got == 0) return;
    const std::unique_ptr<AVSubtitle, decltype(&avsubtitle_free)> owner(&subtitle, avsubtitle_free);
    if (subtitle.pts != AV_NOPTS_VALUE) Show(subtitle);
  }

  int64_t Finish() {
    ClearAt(INT64_MAX);
    return damaged_;
  }

 private:
  void Show(const AVSubtitle& subtitle) {
    const int64_t at_ms = av_rescale(subtitle.pts, 1000, AV_TIME_BASE);
    SubtitlePicture picture{
        at_ms + subtitle.start_display_time, at_ms + subtitle.end_display_time, {}};
    if (subtitle.end_display_time <= subtitle.start_display_time ||
        subtitle.end_display_time == UINT32_MAX) {
      picture.end_ms = picture.start_ms + kLongestOpenPictureMs;
    }
    ClearAt(picture.start_ms);

    std::vector<const AVSubtitleRect*> rects(subtitle.rects, subtitle.rects + subtitle.num_rects);
    std::ranges::stable_sort(rects, {},
                             [](const auto* rect) { return std::pair(rect->y, rect->x); });
    int64_t pixels = 0;
    for (const AVSubtitleRect* rect : rects) {
      if (rect->w <= 0 || rect->h <= 0 || rect->data[0] == nullptr || rect->data[1] == nullptr)
        continue;
      pixels += int64_t{rect->w} * rect->h;
      if (std::max(rect->w, rect->h) > kMaxSubtitleSide ||
          pixels > kMaxSubtitleSide * kMaxSubtitleSide) {
        ++damaged_;
        return;
      }
      picture.parts.push_back(BitmapOf(*rect));
    }
    if (!picture.parts.empty()) shown_ = std::move(picture);
  }

  void ClearAt(int64_t ms) {
    std::optional<SubtitlePicture> picture = std::exchange(shown_, std::nullopt);
    if (!picture) return;
    picture->end_ms = std::min(picture->end_ms, ms);
    if (picture->end_ms <= picture->start_ms) return;
    if (++pictures_ > kMaxCues) {
      throw Error(ErrorKind::kBadInput,
                  fmt::format("{} has over {} subtitles, the limit", name_, kMaxCues));
    }
    visit_(*picture);
  }

  std::string name_;
  int64_t ticks_per_second_;
  const SubtitlePictureVisitor& visit_;
  CodecPtr decoder_;
  std::optional<SubtitlePicture> shown_;
  size_t pictures_ = 0;
  int64_t damaged_ = 0;
};

InputPtr OpenSubtitlePictures(const std::filesystem::path& file) {
  const InputFile readable(file);
  InputPtr input;
  // VobSub keeps its packets in a program stream. libav takes that one's name from the .idx's own.
  // A score of 1 means that nothing but the name fits.
  if (OpenLocalFile(file, "sup,vobsub,mpeg", input, /*probe=*/false) < 0 ||
      input->nb_streams == 0 || input->probe_score <= 1) {
    throw Error(ErrorKind::kBadInput,
                Printable(file) + ": it is not Blu-ray (.sup) or VobSub (.idx and .sub) subtitles");
  }
  return input;
}

}  // namespace

int64_t VisitSubtitlePictures(const Film& film, const Media& media, int stream,
                              const SubtitlePictureVisitor& visit) {
  Demuxer demuxer(film, media, stream, /*may_come_late=*/true);
  SubtitleScreen screen(Printable(film.path()), film.ticks_per_second(), visit);
  while (const PacketPtr packet = demuxer.Next()) screen.Add(demuxer.stream(), *packet);
  return screen.Finish();
}

int64_t VisitSubtitlePictures(const std::filesystem::path& file, int stream,
                              const SubtitlePictureVisitor& visit) {
  constexpr int64_t kTicksPerSecond = 90'000;
  const InputPtr input = OpenSubtitlePictures(file);
  SubtitleScreen screen(Printable(file), kTicksPerSecond, visit);
  const PacketPtr packet = NewPacket();
  int64_t damaged = 0;
  while (ReadPacket(*input, *packet, damaged)) {
    if (packet->stream_index != stream) continue;
    Retime(*input, kTicksPerSecond, 0, *packet);
    screen.Add(*input->streams[stream], *packet);
  }
  return screen.Finish() + damaged;
}

std::vector<std::string> SubtitlePictureLanguages(const std::filesystem::path& file) {
  const InputPtr input = OpenSubtitlePictures(file);
  std::vector<std::string> languages;
  languages.reserve(input->nb_streams);
  for (const AVStream* stream : std::span(input->streams, input->nb_streams))
    languages.push_back(StreamLanguage(*stream));
  return languages;
}

}  // namespace cineloom
