#include "media/embedded_subtitles.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "base/time.h"
#include "media/stream_facts.h"
#include "schema/memory.pb.h"
#include "schema/notices.h"
#include "schema/stages.h"
#include "subtitles/ass.h"
#include "subtitles/webvtt.h"

namespace cineloom {
namespace {

// The cues' own times are left at a placeholder: the packet's are more exact.
std::optional<std::vector<TextCue>> DecodeText(AVCodecContext& decoder, const AVPacket& packet) {
  // libav's WebVTT decoder would drop the voice tags.
  if (decoder.codec_id == AV_CODEC_ID_WEBVTT) {
    return ParseWebVttPayload(std::string(packet.data, packet.data + packet.size), 0, 1);
  }
  AVSubtitle subtitle{};
  int got = 0;
  if (avcodec_decode_subtitle2(&decoder, &subtitle, &got, &packet) < 0) return std::nullopt;
  const std::unique_ptr<AVSubtitle, decltype(&avsubtitle_free)> owner(&subtitle, avsubtitle_free);
  std::vector<TextCue> cues;
  for (const AVSubtitleRect* rect : std::span(subtitle.rects, subtitle.num_rects)) {
    if (rect->ass == nullptr) continue;
    std::ranges::move(ParseDecodedAssEvent(rect->ass, 0, 1), std::back_inserter(cues));
  }
  return cues;
}

bool HasProperty(const AVStream& stream, int property) {
  const AVCodecDescriptor* codec = avcodec_descriptor_get(stream.codecpar->codec_id);
  return codec != nullptr && (codec->props & property) != 0 &&
         avcodec_find_decoder(codec->id) != nullptr;
}

// For a Track or a PictureSubtitleStream.
template <typename Row>
void DescribeSubtitles(const AVStream& stream, Row& row) {
  row.set_language(StreamLanguage(stream));
  row.set_forced(IsMarked(stream, AV_DISPOSITION_FORCED, "forced"));
  row.set_commentary(IsMarked(stream, AV_DISPOSITION_COMMENT, "commentary"));
  row.set_sdh(IsMarked(stream, AV_DISPOSITION_HEARING_IMPAIRED, "sdh"));
}

}  // namespace

EmbeddedSubtitles::EmbeddedSubtitles(const AVFormatContext& input, int64_t ticks_per_second)
    : input_(input), ticks_per_second_(ticks_per_second) {}

void EmbeddedSubtitles::Add(const AVPacket& packet) {
  const AVStream& source = *input_.streams[packet.stream_index];
  if (source.codecpar->codec_type != AVMEDIA_TYPE_SUBTITLE) return;
  Stream& stream = streams_[source.index];
  if (stream.packets++ == 0 && HasProperty(source, AV_CODEC_PROP_TEXT_SUB))
    stream.decoder = OpenDecoder(source, ticks_per_second_);
  if (!stream.decoder || stream.refused || packet.pts == AV_NOPTS_VALUE) return;
  const auto cues = DecodeText(*stream.decoder, packet);
  if (!cues) {
    ++stream.unreadable;
    return;
  }
  constexpr int64_t kUnstatedSeconds = 2;
  const int64_t length =
      packet.duration > 0 ? packet.duration : kUnstatedSeconds * ticks_per_second_;
  for (const TextCue& cue : *cues) {
    stream.events.push_back({packet.pts, av_sat_add64(packet.pts, length), cue});
    stream.refused |= ++cues_ > kMaxCues || cue.text.size() + cue.voice.size() > kMaxCueBytes;
  }
  if (stream.refused) cues_ -= std::exchange(stream.events, {}).size();
}

void EmbeddedSubtitles::AddText(const AVStream& source, const Stream& stream,
                                Memory& memory) const {
  const bool describes = (source.disposition & AV_DISPOSITION_DESCRIPTIONS) != 0;
  Track& track = *memory.add_tracks();
  track.set_role(describes ? Track::DESCRIPTION : Track::ALTERNATE);
  track.set_source(fmt::format("stream {}", source.index));
  track.set_embedded(true);
  DescribeSubtitles(source, track);

  const Time offset{describes ? 0 : memory.film().asked().subtitle_offset_ms(), kMilliseconds};
  const int64_t zero =
      av_sat_sub64(memory.media().origin_ticks(), offset.In({1, ticks_per_second_}));
  const auto in_film = [&](int64_t ticks) {
    return std::clamp<int64_t>(av_sat_sub64(ticks, zero), 0, memory.film().duration_ticks());
  };
  std::vector<Event> events = stream.events;
  std::ranges::stable_sort(events, {}, &Event::start_ticks);
  for (const Event& event : events) {
    if (in_film(event.end_ticks) <= in_film(event.start_ticks)) continue;
    Cue& cue = *memory.add_cues();
    cue.set_track(memory.tracks_size() - 1);
    cue.set_start_ticks(in_film(event.start_ticks));
    cue.set_end_ticks(in_film(event.end_ticks));
    cue.set_text(event.cue.text);
    cue.set_voice(event.cue.voice);
  }
}

void EmbeddedSubtitles::Finish(Memory& memory) const {
  const auto warn = [&](const std::string& text) { AddWarning(memory, kProbeStage, text); };
  const char* unknown_codec = nullptr;
  for (const auto& [index, stream] : streams_) {
    const AVStream& source = *input_.streams[index];
    if (stream.unreadable > 0)
      warn(fmt::format("{} subtitles in stream {} cannot be read", stream.unreadable, index));
    if (stream.refused) {
      warn(
          fmt::format("the subtitles in stream {} are left out: the limit is {} cues to a film, "
                      "and {} bytes to a cue",
                      index, kMaxCues, kMaxCueBytes));
    } else if (!stream.events.empty()) {
      AddText(source, stream, memory);
    } else if (HasProperty(source, AV_CODEC_PROP_BITMAP_SUB)) {
      PictureSubtitleStream& row = *memory.mutable_media()->add_picture_subtitles();
      row.set_stream(index);
      row.set_packets(stream.packets);
      DescribeSubtitles(source, row);
    } else if (!stream.decoder) {
      unknown_codec = avcodec_get_name(source.codecpar->codec_id);
    }
  }
  if (unknown_codec != nullptr && memory.tracks().empty() &&
      memory.media().picture_subtitles().empty()) {
    warn(fmt::format("its subtitles ({}) cannot be decoded; put a subtitle file beside the film",
                     unknown_codec));
  }
}

}  // namespace cineloom
