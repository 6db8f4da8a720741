#include "memory/link_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "base/time.h"
#include "inputs/cast_file.h"
#include "inputs/sidecars.h"
#include "memory/sensed_text.h"
#include "schema/film_time.h"
#include "schema/memory.pb.h"
#include "schema/notices.h"
#include "schema/stages.h"
#include "subtitles/subtitle_file.h"
#include "text/language.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

// Enough text to tell its language.
constexpr size_t kSampleBytes = 20000;

// Returns whether it added a track.
bool AddTrack(const SubtitleSidecar& sidecar, Memory& memory) {
  const TimedText text = ReadSubtitleFile(sidecar.path, sidecar.tags.language);
  for (const std::string& warning : text.warnings) AddWarning(memory, kLinkStage, warning);

  const Rational base = TickOf(memory.film());
  const Time duration{memory.film().duration_ticks(), base};
  const int64_t duration_ms = duration.In(kMilliseconds, Rounding::kUp);
  size_t outside = 0;
  for (const TextCue& read : text.cues) {
    if (read.start_ms >= duration_ms) {
      ++outside;
      continue;
    }
    const Time end{std::min(read.end_ms, duration_ms), kMilliseconds};
    Cue& cue = *memory.add_cues();
    cue.set_track(memory.tracks_size());
    cue.set_start_ticks(Time{read.start_ms, kMilliseconds}.In(base));
    cue.set_end_ticks(std::min(end.In(base), duration.ticks));
    cue.set_text(read.text);
    cue.set_voice(read.voice);
  }
  if (text.cues.empty()) {
    AddWarning(memory, kLinkStage, Printable(sidecar.path) + ": it holds no cues");
  } else if (outside > 5 || outside * 20 > text.cues.size()) {
    // A few are usual: translators sign after the end.
    AddWarning(memory, kLinkStage,
               fmt::format("{}: {} of {} cues start after the film ends at {}; the file may be for "
                           "another cut or frame rate",
                           Printable(sidecar.path), outside, text.cues.size(),
                           FormatClock(duration.Seconds())));
  }
  if (outside == text.cues.size()) return false;

  Track& track = *memory.add_tracks();
  track.set_role(sidecar.tags.descriptions ? Track::DESCRIPTION : Track::ALTERNATE);
  track.set_language(sidecar.tags.language.empty() ? text.language : sidecar.tags.language);
  track.set_source(sidecar.name);
  track.set_forced(sidecar.tags.forced);
  return true;
}

// Lower is better: the spoken language, English, one that is not known, any other.
int LanguageRank(const std::string& language, const std::string& spoken) {
  if (language.empty()) return 2;
  if (language == spoken) return 0;
  return language == "en" ? 1 : 3;
}

// Lower is better: subtitle files and streams, then what the senses read or heard.
int OriginRank(const Track& track, bool favoured) {
  if (track.origin() == Track::SUBTITLES) return 0;
  if (favoured) return 1;
  return track.origin() == Track::PICTURE ? 2 : 3;
}

// `tags` has an entry for each track.
std::optional<int> PickDialogue(const Memory& memory, const std::vector<SidecarTags>& tags,
                                std::optional<int> favoured) {
  std::map<int, std::string> samples;
  std::map<int, int> voiced;
  for (const Cue& cue : memory.cues()) {
    if (memory.tracks(cue.track()).role() == Track::DESCRIPTION) continue;
    std::string& sample = samples[cue.track()];
    if (sample.size() < kSampleBytes) sample.append(cue.text()).append("\n");
    voiced[cue.track()] += cue.voice().empty() ? 0 : 1;
  }
  if (samples.empty()) return std::nullopt;
  const auto rank = [&](const auto& entry) {
    const auto& [index, sample] = entry;
    const Track& track = memory.tracks(index);
    const std::string language =
        track.language().empty() ? GuessLanguage(sample) : track.language();
    return std::tuple(track.forced() || tags[index].commentary,
                      OriginRank(track, index == favoured),
                      LanguageRank(language, memory.media().audio_language()), track.embedded(),
                      tags[index].unknown, voiced[index] == 0, tags[index].sdh);
  };
  return std::ranges::min_element(samples, {}, rank)->first;
}

void AddCast(const CastFile& cast, Memory& memory) {
  for (const std::string& warning : cast.warnings) AddWarning(memory, kLinkStage, warning);
  Film& film = *memory.mutable_film();
  if (film.title().empty()) film.set_title(cast.title);
  if (film.aliases().empty()) film.mutable_aliases()->Add(cast.aliases.begin(), cast.aliases.end());
  if (film.year() == 0) film.set_year(cast.year);
  for (const CastMember& member : cast.characters) {
    Character& character = *memory.add_characters();
    character.set_name(member.name);
    character.mutable_aliases()->Add(member.aliases.begin(), member.aliases.end());
    character.set_actor(member.actor);
    character.set_description(member.description);
    character.mutable_faces()->Add(member.faces.begin(), member.faces.end());
  }
}

// Each NameKey's character. A name beats an alias, and an alias that two share stands for nobody.
std::map<std::string, int> IndexCharacters(const Memory& memory) {
  std::map<std::string, int> index;
  for (int i = 0; i < memory.characters_size(); ++i) {
    for (const std::string& alias : memory.characters(i).aliases()) {
      int& owner = index.emplace(NameKey(alias), i).first->second;
      if (owner != i) owner = -1;
    }
  }
  for (int i = 0; i < memory.characters_size(); ++i)
    index[NameKey(memory.characters(i).name())] = i;
  index[""] = -1;
  return index;
}

void AddLines(int track, Memory& memory) {
  std::map<std::string, int> characters = IndexCharacters(memory);
  for (const Cue& cue : memory.cues()) {
    if (cue.track() != track) continue;
    const auto [speaker, is_new] =
        characters.emplace(NameKey(cue.voice()), memory.characters_size());
    if (is_new) memory.add_characters()->set_name(cue.voice());
    Line& line = *memory.add_lines();
    line.set_start_ticks(cue.start_ticks());
    line.set_end_ticks(cue.end_ticks());
    line.set_text(cue.text());
    line.set_character(speaker->second);
  }
}

}  // namespace

void LinkText(const Sidecars& sidecars, Memory& memory) {
  std::vector<SidecarTags> tags(memory.tracks_size());
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kBadInput) throw;
      AddNotice(memory, Notice::ERROR, kLinkStage, error.what());
    }
  };
  for (const SubtitleSidecar& sidecar : sidecars.subtitles) {
    attempt([&] {
      if (AddTrack(sidecar, memory)) tags.push_back(sidecar.tags);
    });
  }
  if (!sidecars.cast.empty()) attempt([&] { AddCast(ReadCastFile(sidecars.cast), memory); });
  const std::optional<int> favoured = AddSensedText(memory);
  tags.resize(memory.tracks_size());

  // Embedded cues may come in the order of their packets.
  auto& cues = *memory.mutable_cues();
  std::stable_sort(cues.pointer_begin(), cues.pointer_end(), [](const Cue* a, const Cue* b) {
    return std::pair(a->track(), a->start_ticks()) < std::pair(b->track(), b->start_ticks());
  });
  const std::optional<int> dialogue = PickDialogue(memory, tags, favoured);
  if (!dialogue) return;
  Track& track = *memory.mutable_tracks(*dialogue);
  track.set_role(Track::DIALOGUE);
  if (tags[*dialogue].unknown || tags[*dialogue].commentary) {
    AddWarning(memory, kLinkStage,
               track.source() +
                   " gives the lines, though its name suggests that it may hold "
                   "something else; rename or remove it if so");
  }
  AddLines(*dialogue, memory);
}

bool HasSubtitles(const Sidecars& sidecars, const Memory& memory) {
  const auto gives_lines = [&](const Cue& cue) {
    const Track& track = memory.tracks(cue.track());
    return track.embedded() && !track.forced() && track.role() != Track::DESCRIPTION;
  };
  const auto holds_lines = [](const SubtitleSidecar& sidecar) {
    if (sidecar.tags.descriptions || sidecar.tags.forced || sidecar.tags.commentary) return false;
    try {
      return !ReadSubtitleFile(sidecar.path, sidecar.tags.language).cues.empty();
    } catch (const Error&) {
      return false;  // LinkText reports it.
    }
  };
  return std::ranges::any_of(memory.cues(), gives_lines) ||
         std::ranges::any_of(sidecars.subtitles, holds_lines);
}

}  // namespace cineloom
