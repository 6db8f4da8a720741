#include "memory/memory_json.h"

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "memory/evidence.h"
#include "memory/name_tokens.h"
#include "memory/statements.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"
#include "text/strings.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;

Json NumberOrNull(int number) { return number == 0 ? Json() : Json(number); }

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
  return {
      {"id", film.id()},
      {"title", OrNull(film.title())},
      {"aliases", Strings(film.aliases())},
      {"year", NumberOrNull(film.year())},
      {"series", OrNull(film.series())},
      {"season", NumberOrNull(film.season())},
      {"episode", NumberOrNull(film.episode())},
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
      {"audio", audio},
      {"asked",
       {{"audio_lang", OrNull(film.asked().audio_language())},
        {"subtitle_lang", OrNull(film.asked().subtitle_language())},
        {"subtitle_offset", Time{film.asked().subtitle_offset_ms(), kMilliseconds}.Seconds()}}}};
}

Json RowsToJson(const google::protobuf::RepeatedField<int32_t>& rows) {
  return std::vector<int>(rows.begin(), rows.end());
}

Json Names(const Memory& memory, std::span<const int> characters) {
  return ArrayOf(characters, [&](int row, size_t) { return memory.characters(row).name(); });
}

Json AuthorToJson(Narration::Author author) {
  return author == Narration::NOBODY ? Json() : Json(AsciiLower(Narration::Author_Name(author)));
}

// What shots and events share.
template <typename Stretch>
Json StretchToJson(const Memory& memory, const Stretch& stretch, size_t id,
                   const Evidence& evidence) {
  return {{"id", id},
          {"start", SecondsOf(memory.film(), stretch.start_ticks())},
          {"end", SecondsOf(memory.film(), stretch.end_ticks())},
          {"characters", Names(memory, evidence.seen)},
          {"speakers", Names(memory, evidence.speakers)},
          {"summary", Spell(memory, stretch.summary())},
          {"author", AuthorToJson(stretch.author())}};
}

Json ShotsToJson(const Memory& memory, std::span<const Evidence> evidence) {
  Json shots = ArrayOf(memory.shots(), [&](const Shot& shot, size_t id) {
    Json json = StretchToJson(memory, shot, id, evidence[id]);
    json["objects"] = Strings(shot.objects());
    json["transition"] = AsciiLower(Shot::Transition_Name(shot.transition()));
    json["key_frames"] = ArrayOf(evidence[id].key_frames, [&](int row, size_t) {
      return SecondsOf(memory.film(), memory.key_frames(row).ticks());
    });
    json["lines"] = evidence[id].lines;
    return json;
  });
  for (int row = 0; row < memory.events_size(); ++row) {
    const Event& event = memory.events(row);
    for (int i = 0; i < event.shot_count(); ++i) shots[event.first_shot() + i]["event"] = row;
  }
  return shots;
}

Json ActsToJson(const Memory& memory) {
  return ArrayOf(memory.acts(), [&](const Act& act, size_t id) -> Json {
    const Event& last = memory.events(act.first_event() + act.event_count() - 1);
    return {{"id", id},
            {"start", SecondsOf(memory.film(), memory.events(act.first_event()).start_ticks())},
            {"end", SecondsOf(memory.film(), last.end_ticks())},
            {"title", Spell(memory, act.title())},
            {"summary", Spell(memory, act.summary())},
            {"author", AuthorToJson(act.author())},
            {"first_event", act.first_event()},
            {"event_count", act.event_count()},
            {"events", RowsToJson(act.events())}};
  });
}

Json StatementsToJson(const Memory& memory, Statement::Kind kind, int character) {
  Json list = Json::array();
  for (const Statement& one : memory.statements()) {
    if (one.kind() != kind || one.character() != character) continue;
    Json& json = list.emplace_back();
    if (one.other() >= 0) json["with"] = memory.characters(one.other()).name();
    json["text"] = Spell(memory, one.text());
    json["events"] = RowsToJson(one.events());
    json["author"] = AuthorToJson(one.author());
  }
  return list;
}

Json CharactersToJson(const Memory& memory) {
  return ArrayOf(memory.characters(), [&](const Character& character, size_t index) -> Json {
    const int row = static_cast<int>(index);
    // The cast file's own words are better than counts.
    const bool told = character.description().empty() || AuthorOf(memory, row) == Narration::MODEL;
    return {{"name", character.name()},
            {"aliases", Strings(character.aliases())},
            {"actor", OrNull(character.actor())},
            {"profile", told ? Told(memory, Statement::DESCRIPTION, row) : character.description()},
            {"cast_description", OrNull(character.description())},
            {"origin", AsciiLower(Character::Origin_Name(character.origin()))},
            {"screen_time", SecondsOf(memory.film(), character.screen_ticks())},
            {"lines", std::ranges::count(memory.lines(), row, &Line::character)},
            {"events", EventsWith(memory, row)},
            {"description", StatementsToJson(memory, Statement::DESCRIPTION, row)},
            {"arc", StatementsToJson(memory, Statement::ARC, row)},
            {"relationships", StatementsToJson(memory, Statement::RELATIONSHIP, row)}};
  });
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
            {"voice", NumberOrNull(line.voice())}};
  };
  const std::vector<Evidence> evidence = GatherEvidence(memory);
  const auto event_to_json = [&](const Event& event, size_t id) {
    Json json =
        StretchToJson(memory, event, id,
                      Joined(std::span(evidence).subspan(event.first_shot(), event.shot_count())));
    json["participants"] = Names(memory, event.participants());
    json["first_shot"] = event.first_shot();
    json["shot_count"] = event.shot_count();
    json["key_shots"] = RowsToJson(event.key_shots());
    return json;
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
          {"shots", ShotsToJson(memory, evidence)},
          {"lines", ArrayOf(memory.lines(), line_to_json)},
          {"events", ArrayOf(memory.events(), event_to_json)},
          {"characters", CharactersToJson(memory)},
          {"story", Told(memory, Statement::SYNOPSIS, -1)},
          {"synopsis", StatementsToJson(memory, Statement::SYNOPSIS, -1)},
          {"acts", ActsToJson(memory)},
          {"narration",
           {{"described_by", OrNull(memory.narration().described_by())},
            {"narrated_by", OrNull(memory.narration().narrated_by())}}},
          {"tracks", ArrayOf(memory.tracks(), track_to_json)},
          {"notices", ArrayOf(memory.notices(), notice_to_json)},
          {"provenance", ArrayOf(memory.provenance(), layer_to_json)}};
}

Json OrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace cineloom
