#include "media/embedded_subtitles.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>

#include "schema/memory.pb.h"
#include "schema/notices.h"
#include "schema/stages.h"
#include "subtitles/ass.h"
#include "subtitles/webvtt.h"
#include "text/language.h"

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

}  // namespace

std::string StreamLanguage(const AVStream& stream) {
  const AVDictionaryEntry* tag = av_dict_get(stream.metadata, "language", nullptr, 0);
  return tag == nullptr ? "" : NormaliseLanguage(tag->value);
}

EmbeddedSubtitles::EmbeddedSubtitles(const AVFormatContext& input, int64_t ticks_per_second)
    : ticks_per_second_(ticks_per_second) {
  for (const AVStream* stream : std::span(input.streams, input.nb_streams)) {
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_SUBTITLE) continue;
    const AVCodecDescriptor* codec = avcodec_descriptor_get(stream->codecpar->codec_id);
    if (codec == nullptr || (codec->props & AV_CODEC_PROP_TEXT_SUB) == 0) {
      ++picture_streams_;
    } else if (CodecPtr decoder = OpenDecoder(*stream, ticks_per_second)) {
      streams_[stream->index] = {stream, std::move(decoder), {}};
    }
  }
}

void EmbeddedSubtitles::Add(const AVPacket& packet) {
  const auto found = streams_.find(packet.stream_index);
  if (found == streams_.end() || packet.pts == AV_NOPTS_VALUE) return;
  Stream& stream = found->second;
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
  }
}

void EmbeddedSubtitles::Finish(Memory& memory) const {
  const auto in_film = [&](int64_t ticks) {
    return std::clamp<int64_t>(av_sat_sub64(ticks, memory.media().origin_ticks()), 0,
                               memory.film().duration_ticks());
  };
  for (const auto& [index, stream] : streams_) {
    if (stream.unreadable > 0) {
      AddWarning(memory, kProbeStage,
                 fmt::format("{} subtitles in stream {} cannot be read", stream.unreadable, index));
    }
    if (stream.events.empty()) continue;
    const int disposition = stream.stream->disposition;
    Track& track = *memory.add_tracks();
    track.set_role((disposition & AV_DISPOSITION_DESCRIPTIONS) != 0 ? Track::DESCRIPTION
                                                                    : Track::ALTERNATE);
    track.set_language(StreamLanguage(*stream.stream));
    track.set_source(fmt::format("stream {}", index));
    track.set_embedded(true);
    track.set_forced((disposition & AV_DISPOSITION_FORCED) != 0);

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
  if (picture_streams_ > 0 && memory.tracks().empty()) {
    AddWarning(
        memory, kProbeStage,
        "its subtitles are pictures, which this version cannot read; put a text subtitle file "
        "beside the film");
  }
}

}  // namespace cineloom
