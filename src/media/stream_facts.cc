#include "media/stream_facts.h"

extern "C" {
#include <libavutil/display.h>
}

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <set>
#include <span>
#include <tuple>

#include "schema/memory.pb.h"
#include "schema/notices.h"
#include "schema/stages.h"
#include "text/language.h"
#include "text/strings.h"

namespace cineloom {

void DescribeOrientation(const AVStream* video, const AVFrame& first, Media& media) {
  std::array<int32_t, 9> matrix{};
  const AVPacketSideData* of_stream =
      video == nullptr
          ? nullptr
          : av_packet_side_data_get(video->codecpar->coded_side_data,
                                    video->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  const AVFrameSideData* of_frame = av_frame_get_side_data(&first, AV_FRAME_DATA_DISPLAYMATRIX);
  if (of_stream != nullptr && of_stream->size >= sizeof matrix) {
    std::memcpy(matrix.data(), of_stream->data, sizeof matrix);
  } else if (of_frame != nullptr && of_frame->size >= sizeof matrix) {
    std::memcpy(matrix.data(), of_frame->data, sizeof matrix);
  } else {
    return;
  }
  media.set_mirrored(int64_t{matrix[0]} * matrix[4] < int64_t{matrix[1]} * matrix[3]);
  av_display_matrix_flip(matrix.data(), media.mirrored() ? 1 : 0, 0);
  const double counterclockwise = av_display_rotation_get(matrix.data());
  if (std::isnan(counterclockwise)) return;
  media.set_rotation(static_cast<int>(4 - std::lround(counterclockwise / 90)) % 4 * 90);
}

bool IsHdr(const AVFrame& frame) {
  return frame.color_trc == AVCOL_TRC_SMPTE2084 || frame.color_trc == AVCOL_TRC_ARIB_STD_B67;
}

AVColorSpace ColourSpaceOf(const AVFrame& frame) {
  if ((av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format))->flags &
       (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0) {
    return AVCOL_SPC_RGB;
  }
  if (frame.colorspace != AVCOL_SPC_UNSPECIFIED && frame.colorspace != AVCOL_SPC_RESERVED &&
      frame.colorspace != AVCOL_SPC_RGB) {
    return frame.colorspace;
  }
  if (IsHdr(frame)) return AVCOL_SPC_BT2020_NCL;
  return frame.width >= 1280 || frame.height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

void DescribePicture(AVFormatContext& input, AVStream& video, AVFrame& first, Film& film,
                     Media& media) {
  media.set_video_stream(video.index);
  media.set_video_codec(avcodec_get_name(video.codecpar->codec_id));
  media.set_interlaced((first.flags & AV_FRAME_FLAG_INTERLACED) != 0);
  media.set_hdr(IsHdr(first));
  DescribeOrientation(&video, first, media);

  const AVRational pixel = av_guess_sample_aspect_ratio(&input, &video, &first);
  const int64_t stretched =
      pixel.num > 0 ? av_rescale(first.width, pixel.num, pixel.den) : first.width;
  const int width = static_cast<int>(std::clamp<int64_t>(stretched, 1, int64_t{first.width} * 4));
  const bool turned = media.rotation() % 180 != 0;
  film.set_display_width(turned ? first.height : width);
  film.set_display_height(turned ? width : first.height);
}

Rational UsualRate(AVFormatContext& input, AVStream& video, Time usual_step, bool interlaced) {
  const double step = usual_step.Seconds();
  // Matroska rounds times to milliseconds.
  const auto agrees = [](double a, double b) { return std::abs(a - b) <= 0.001 + 0.005 * a; };
  for (const AVRational stated :
       {av_guess_frame_rate(&input, &video, nullptr), video.avg_frame_rate}) {
    if (stated.num <= 0 || stated.den <= 0) continue;
    const double period = av_q2d(av_inv_q(stated));
    // Interlaced pictures may come as a packet for each field.
    if (step == 0 || agrees(period, step) || (interlaced && agrees(period, 2 * step))) {
      return {stated.num, stated.den};
    }
  }
  if (step == 0) return {25, 1};
  const AVRational measured = av_d2q(1 / step, 100'000);
  return {std::max(measured.num, 1), std::max(measured.den, 1)};
}

std::string StreamLanguage(const AVStream& stream) {
  const AVDictionaryEntry* tag = av_dict_get(stream.metadata, "language", nullptr, 0);
  return tag == nullptr ? "" : NormaliseLanguage(tag->value);
}

bool IsMarked(const AVStream& stream, int dispositions, std::string_view word) {
  if ((stream.disposition & dispositions) != 0) return true;
  const AVDictionaryEntry* tag = av_dict_get(stream.metadata, "title", nullptr, 0);
  const std::string title = tag == nullptr ? "" : AsciiLower(tag->value);
  const size_t at = title.find(word);
  // Not as in "non-forced", "unforced" or "no SDH".
  const std::string_view before = std::string_view(title).substr(0, at);
  return at != std::string::npos &&
         std::ranges::none_of(std::array{"non-", "non ", "non", "un", "no ", "not ", "without "},
                              [&](const char* denial) { return before.ends_with(denial); });
}

void DescribeSound(const AVFormatContext& input, const std::string& language, Memory& memory) {
  constexpr int kAside = AV_DISPOSITION_COMMENT | AV_DISPOSITION_VISUAL_IMPAIRED |
                         AV_DISPOSITION_DESCRIPTIONS | AV_DISPOSITION_KARAOKE;
  const auto is_main = [](const AVStream& stream) {
    return !IsMarked(stream, kAside, "commentary");
  };
  const auto rank = [&](const AVStream& stream) {
    return std::tuple{is_main(stream), !language.empty() && StreamLanguage(stream) == language,
                      (stream.disposition & AV_DISPOSITION_DEFAULT) != 0};
  };
  const AVStream* best = nullptr;
  bool any = false;
  std::set<std::string> languages;
  for (const AVStream* stream : std::span(input.streams, input.nb_streams)) {
    const AVCodecParameters& codec = *stream->codecpar;
    if (codec.codec_type != AVMEDIA_TYPE_AUDIO) continue;
    any = true;
    if (avcodec_find_decoder(codec.codec_id) == nullptr || codec.sample_rate <= 0 ||
        codec.ch_layout.nb_channels <= 0) {
      continue;
    }
    if (best == nullptr || rank(*stream) > rank(*best)) best = stream;
    if (is_main(*stream)) languages.insert(StreamLanguage(*stream));
  }
  Media& media = *memory.mutable_media();
  media.set_audio_stream(best == nullptr ? -1 : best->index);
  if (best == nullptr) {
    if (any)
      AddWarning(memory, kProbeStage, "its sound cannot be decoded, so its clips are silent");
    return;
  }
  media.set_audio_codec(avcodec_get_name(best->codecpar->codec_id));
  media.set_sample_rate(best->codecpar->sample_rate);
  media.set_channels(best->codecpar->ch_layout.nb_channels);
  media.set_audio_language(StreamLanguage(*best));
  if (language.empty() || media.audio_language() == language) return;
  languages.erase("");
  AddWarning(
      memory, kProbeStage,
      fmt::format("it has no main sound track in the language {}, so its usual one is used; {}",
                  language,
                  languages.empty() ? "none names its language"
                                    : fmt::format("it has {}", fmt::join(languages, ", "))));
}

}  // namespace cineloom
