#include "memory/picture_subtitles.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <vector>

#include "base/error.h"
#include "base/hash.h"
#include "media/subtitle_pictures.h"
#include "memory/link_text.h"
#include "memory/text_rows.h"
#include "perceive/subtitle_reader.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"
#include "schema/toolkit.pb.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

void AddFileTracks(const SubtitleSidecar& sidecar, std::vector<BitmapTrack>& tracks) {
  std::vector<std::string> languages;
  try {
    languages = SubtitlePictureLanguages(sidecar.path);
  } catch (const Error&) {
    languages.emplace_back();  // Reading it reports the cause.
  }
  const bool alone = languages.size() == 1;
  for (int stream = 0; stream < std::ssize(languages); ++stream) {
    BitmapTrack& track = tracks.emplace_back();
    track.file = sidecar.path;
    track.stream = stream;
    track.source = alone ? sidecar.name : fmt::format("{}, stream {}", sidecar.name, stream);
    track.tags = sidecar.tags;
    if (!alone || track.tags.language.empty()) track.tags.language = languages[stream];
  }
}

std::vector<BitmapTrack> ListPictureTracks(const Sidecars& sidecars, const Media& media) {
  std::vector<BitmapTrack> tracks;
  for (const SubtitleSidecar& sidecar : sidecars.picture_subtitles) AddFileTracks(sidecar, tracks);
  for (const PictureSubtitleStream& stream : media.picture_subtitles()) {
    BitmapTrack& track = tracks.emplace_back();
    track.stream = stream.stream();
    track.source = fmt::format("stream {}", stream.stream());
    track.tags = {.language = stream.language(),
                  .forced = stream.forced(),
                  .commentary = stream.commentary(),
                  .sdh = stream.sdh()};
    track.packets = stream.packets();
  }
  return tracks;
}

std::string WeightsOf(const Model& model) { return model.name() + ':' + model.digest(); }

}  // namespace

std::optional<BitmapTrack> ChoosePictureTrack(const Sidecars& sidecars, const Memory& memory) {
  const std::vector<BitmapTrack> tracks = ListPictureTracks(sidecars, memory.media());
  if (tracks.empty()) return std::nullopt;
  const auto is_partial = [](const BitmapTrack& track) {
    return track.tags.forced || track.tags.commentary;
  };
  // Discs seldom mark their forced tracks, which are the short ones.
  BitmapTrack best = std::ranges::min(tracks, {}, [&](const BitmapTrack& track) {
    return std::tuple(is_partial(track), LanguageRank(track.tags.language, memory),
                      track.file.empty(), track.tags.sdh, -track.packets);
  });
  const int rank = LanguageRank(best.tags.language, memory);
  for (const std::string& language : TextSubtitleLanguages(sidecars, memory)) {
    // Text of an unknown language gives way only to the language that was asked for.
    const bool may_be_as_good = language.empty() && rank != kAskedLanguageRank;
    if (is_partial(best) || may_be_as_good || LanguageRank(language, memory) <= rank)
      return std::nullopt;
  }
  best.key =
      KeyBuilder()
          .Add(kPictureSubtitlesVersion)
          .Add(best.file.empty() ? memory.film().fingerprint() : PictureSubtitlesKey(best.file))
          .Add(best.stream)
          .Finish();
  return best;
}

bool HasReading(const BitmapTrack& track, const Model* recognizer, const Memory& memory) {
  const SubtitleReading& reading = memory.observed().picture_subtitles();
  return reading.key() == track.key &&
         (recognizer == nullptr || reading.weights() == WeightsOf(*recognizer));
}

void ReadPictureTrack(const BitmapTrack& track, const Model& recognizer, Memory& memory,
                      const Checkpoint& checkpoint) {
  const Film& film = memory.film();
  const auto ticks = [&](int64_t ms) { return Time{ms, kMilliseconds}.In(TickOf(film)); };
  SubtitlePictureReader reader(recognizer);
  SubtitleReading reading;
  int64_t unread = 0;
  const auto visit = [&](const SubtitlePicture& picture) {
    checkpoint(0);
    const std::string text = MendReading(OneLine(reader.Read(picture)));
    if (text.empty()) {
      ++unread;
      return;
    }
    reading.set_read(reading.read() + 1);
    auto& cues = *reading.mutable_cues();
    if (cues.empty() || cues.rbegin()->text() != text ||
        cues.rbegin()->end_ticks() != ticks(picture.start_ms)) {
      cues.Add()->set_text(text);
      cues.rbegin()->set_start_ticks(ticks(picture.start_ms));
    }
    cues.rbegin()->set_end_ticks(ticks(picture.end_ms));
  };
  const int64_t damaged = track.file.empty()
                              ? VisitSubtitlePictures(film, memory.media(), track.stream, visit)
                              : VisitSubtitlePictures(track.file, track.stream, visit);
  reading.set_unread(unread + damaged);
  reading.set_key(track.key);
  reading.set_weights(WeightsOf(recognizer));
  // So little is what it makes of a script that it does not know.
  if (unread > reading.read()) reading.clear_cues();
  *memory.mutable_observed()->mutable_picture_subtitles() = std::move(reading);
}

}  // namespace cineloom
