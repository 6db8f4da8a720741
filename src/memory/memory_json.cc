#include "memory/memory_json.h"

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "memory/digest.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"
#include "text/strings.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;

Json OrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json OrNull(int number) { return number == 0 ? Json() : Json(number); }

// An array of `convert(item, index)`.
template <typename List, typename Convert>
Json ArrayOf(const List& list, const Convert& convert) {
  Json array = Json::array();
  for (const auto& item : list) array.push_back(convert(item, array.size()));
  return array;
}

Json Strings(const google::protobuf::RepeatedPtrField<std::string>& list) {
  return std::vector<std::string>(list.begin(), list.end());
}

Json FilmToJson(const Memory& memory) {
  const Film& film = memory.film();
  const Media& media = memory.media();
  const Area& area = film.picture_area();
  Json audio;
  if (media.audio_stream() >= 0) {
    audio = {{"codec", media.audio_codec()},
             {"sample_rate", media.sample_rate()},
             {"channels", media.channels()},
             {"language", OrNull(media.audio_language())}};
  }
  return {{"id", film.id()},
          {"title", OrNull(film.title())},
          {"aliases", Strings(film.aliases())},
          {"year", OrNull(film.year())},
          {"series", OrNull(film.series())},
          {"season", OrNull(film.season())},
          {"episode", OrNull(film.episode())},
          {"path", Printable(film.path())},
          {"fingerprint", film.fingerprint()},
          {"duration", SecondsOf(memory.film(), film.duration_ticks())},
          {"display_width", film.display_width()},
          {"display_height", film.display_height()},
          {"picture_area",
           {{"x", area.x()}, {"y", area.y()}, {"width", area.width()}, {"height", area.height()}}},
          {"frames", memory.frame_ticks_size()},
          {"frame_rate", {{"num", media.rate_num()}, {"den", media.rate_den()}}},
          {"video_codec", media.video_codec()},
          {"interlaced", media.interlaced()},
          {"hdr", media.hdr()},
          {"audio", audio}};
}

// What shots and events share.
template <typename Stretch>
Json StretchToJson(const Memory& memory, const Stretch& stretch, size_t id) {
  const Digest digest = DigestOf(memory, stretch.start_ticks(), stretch.end_ticks());
  return {{"id", id},
          {"start", SecondsOf(memory.film(), stretch.start_ticks())},
          {"end", SecondsOf(memory.film(), stretch.end_ticks())},
          {"characters", digest.characters},
          {"speakers", digest.speakers},
          {"summary", digest.summary}};
}

Json ShotsToJson(const Memory& memory) {
  Json shots = ArrayOf(memory.shots(), [&](const Shot& shot, size_t id) {
    Json json = StretchToJson(memory, shot, id);
    json["objects"] = Strings(shot.objects());
    json["transition"] = AsciiLower(Shot::Transition_Name(shot.transition()));
    json["key_frames"] = Json::array();
    return json;
  });
  for (const KeyFrame& frame : memory.key_frames()) {
    shots[frame.shot()]["key_frames"].push_back(SecondsOf(memory.film(), frame.ticks()));
  }
  return shots;
}

}  // namespace

Json MemoryToJson(const Memory& memory) {
  const auto line_to_json = [&](const Line& line, size_t) -> Json {
    const bool known = line.character() >= 0;
    return {{"start", SecondsOf(memory.film(), line.start_ticks())},
            {"end", SecondsOf(memory.film(), line.end_ticks())},
            {"text", line.text()},
            {"speaker", known ? Json(memory.characters(line.character()).name()) : Json()},
            {"speaker_basis", known ? Json(AsciiLower(Line::Basis_Name(line.basis()))) : Json()},
            {"voice", OrNull(line.voice())}};
  };
  const auto event_to_json = [&](const Event& event, size_t id) {
    Json json = StretchToJson(memory, event, id);
    json["first_shot"] = event.first_shot();
    json["shot_count"] = event.shot_count();
    return json;
  };
  const auto character_to_json = [&](const Character& character, size_t index) -> Json {
    return {
        {"name", character.name()},
        {"aliases", Strings(character.aliases())},
        {"actor", OrNull(character.actor())},
        {"profile", character.description()},
        {"origin", AsciiLower(Character::Origin_Name(character.origin()))},
        {"screen_time", SecondsOf(memory.film(), character.screen_ticks())},
        {"lines", std::ranges::count(memory.lines(), static_cast<int>(index), &Line::character)}};
  };
  const auto track_to_json = [&](const Track& track, size_t index) -> Json {
    return {{"source", track.source()},
            {"role", AsciiLower(Track::Role_Name(track.role()))},
            {"origin", AsciiLower(Track::Origin_Name(track.origin()))},
            {"language", OrNull(track.language())},
            {"cues", std::ranges::count(memory.cues(), static_cast<int>(index), &Cue::track)}};
  };
  const auto notice_to_json = [](const Notice& notice, size_t) -> Json {
    return {{"severity", AsciiLower(Notice::Severity_Name(notice.severity()))},
            {"stage", notice.stage()},
            {"text", notice.text()}};
  };
  const auto layer_to_json = [](const Layer& layer, size_t) -> Json {
    return {{"stage", layer.stage()},       {"sense", OrNull(layer.sense())},
            {"version", layer.version()},   {"key", layer.key()},
            {"settings", layer.settings()}, {"weights", OrNull(layer.weights())},
            {"software", layer.software()}};
  };
  return {{"film", FilmToJson(memory)},
          {"shots", ShotsToJson(memory)},
          {"lines", ArrayOf(memory.lines(), line_to_json)},
          {"events", ArrayOf(memory.events(), event_to_json)},
          {"characters", ArrayOf(memory.characters(), character_to_json)},
          {"story", ""},  // No profile of this release writes one.
          {"tracks", ArrayOf(memory.tracks(), track_to_json)},
          {"notices", ArrayOf(memory.notices(), notice_to_json)},
          {"provenance", ArrayOf(memory.provenance(), layer_to_json)}};
}

}  // namespace cineloom
