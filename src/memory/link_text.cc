#include "memory/link_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "base/time.h"
#include "inputs/cast_file.h"
#include "inputs/sidecars.h"
#include "memory/picture_subtitles.h"
#include "memory/sensed_text.h"
#include "memory/subtitle_warning.h"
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

// Shifts the cues as the user asked, and clips them to the film. `name` is for warnings. Returns
// null if no cue is left, and otherwise the new track.
Track* AddTrack(const std::vector<TextCue>& cues, const SidecarTags& tags, const std::string& name,
                Memory& memory) {
  const Rational base = TickOf(memory.film());
  const Time duration{memory.film().duration_ticks(), base};
  const int64_t duration_ms = duration.In(kMilliseconds, Rounding::kUp);
  const int64_t offset_ms = tags.descriptions ? 0 : memory.film().asked().subtitle_offset_ms();
  size_t before = 0;
  size_t after = 0;
  for (const TextCue& read : cues) {
    const Time start{std::max<int64_t>(read.start_ms + offset_ms, 0), kMilliseconds};
    const Time end{std::min(read.end_ms + offset_ms, duration_ms), kMilliseconds};
    if (end.ticks <= start.ticks) {
      ++(start.ticks == 0 ? before : after);
      continue;
    }
    Cue& cue = *memory.add_cues();
    cue.set_track(memory.tracks_size());
    cue.set_start_ticks(start.In(base));
    cue.set_end_ticks(std::min(end.In(base), duration.ticks));
    cue.set_text(read.text);
    cue.set_voice(read.voice);
  }
  // A few are usual: translators sign after the end.
  const auto are_many = [&](size_t count) { return count > 5 || count * 20 > cues.size(); };
  if (are_many(after)) {
    AddWarning(memory, kLinkStage,
               fmt::format("{}: {} of {} cues start after the film ends at {}; the file may be for "
                           "another cut or frame rate, or need --subtitle-offset",
                           name, after, cues.size(), FormatClock(duration.Seconds())));
  }
  if (are_many(before)) {
    AddWarning(memory, kLinkStage,
               fmt::format("{}: {} of {} cues end before the film starts; check --subtitle-offset",
                           name, before, cues.size()));
  }
  if (before + after == cues.size()) return nullptr;

  Track& track = *memory.add_tracks();
  track.set_role(tags.descriptions ? Track::DESCRIPTION : Track::ALTERNATE);
  track.set_language(tags.language);
  track.set_forced(tags.forced);
  track.set_commentary(tags.commentary);
  track.set_sdh(tags.sdh);
  return &track;
}

// Returns whether it added a track.
bool AddSidecar(const SubtitleSidecar& sidecar, Memory& memory) {
  const TimedText text = ReadSubtitleFile(sidecar.path, sidecar.tags.language);
  for (const std::string& warning : text.warnings) AddWarning(memory, kLinkStage, warning);
  if (text.cues.empty())
    AddWarning(memory, kLinkStage, Printable(sidecar.path) + ": it holds no cues");
  Track* track = AddTrack(text.cues, sidecar.tags, Printable(sidecar.path), memory);
  if (track == nullptr) return false;
  if (track->language().empty()) track->set_language(text.language);
  track->set_source(sidecar.name);
  return true;
}

void AddPictureSubtitles(const BitmapTrack& pictures, Memory& memory) {
  const SubtitleReading& reading = memory.observed().picture_subtitles();
  const int64_t all = reading.read() + reading.unread();
  if (reading.cues().empty()) {
    AddWarning(memory, kLinkStage,
               fmt::format("the picture subtitles of {} cannot be read, perhaps for their script; "
                           "choose others with --subtitle-lang, or put a text file beside the film",
                           pictures.source));
  } else if (reading.unread() * 20 > all) {
    AddWarning(memory, kLinkStage,
               fmt::format("{} of the {} picture subtitles of {} cannot be read", reading.unread(),
                           all, pictures.source));
  }
  const auto ms = [&](int64_t ticks) {
    return Time{ticks, TickOf(memory.film())}.In(kMilliseconds);
  };
  std::vector<TextCue> cues;
  cues.reserve(reading.cues_size());
  for (const Utterance& cue : reading.cues())
    cues.push_back({ms(cue.start_ticks()), ms(cue.end_ticks()), cue.text(), ""});
  if (Track* track = AddTrack(cues, pictures.tags, pictures.source, memory)) {
    track->set_source(pictures.source);
    track->set_embedded(pictures.file.empty());
    track->set_origin(Track::PICTURE_SUBTITLES);
  }
}

bool IsSubtitles(const Track& track) {
  return track.origin() == Track::SUBTITLES || track.origin() == Track::PICTURE_SUBTITLES;
}

// Lower is better: subtitle files and streams, then what the senses read or heard.
int OriginRank(const Track& track, bool favoured) {
  if (IsSubtitles(track)) return 0;
  if (favoured) return 1;
  return track.origin() == Track::PICTURE ? 2 : 3;
}

// The language of each track that could give the lines: as it states, or else as its text reads.
std::map<int, std::string> DialogueLanguages(const Memory& memory) {
  std::map<int, std::string> samples;
  for (const Cue& cue : memory.cues()) {
    if (memory.tracks(cue.track()).role() == Track::DESCRIPTION) continue;
    std::string& sample = samples[cue.track()];
    if (sample.size() < kSampleBytes) sample.append(cue.text()).append("\n");
  }
  std::map<int, std::string> languages;
  for (const auto& [index, sample] : samples) {
    const std::string& stated = memory.tracks(index).language();
    languages[index] = stated.empty() ? GuessLanguage(sample) : stated;
  }
  return languages;
}

// `languages` is not empty, and `tags` has an entry for each track.
int PickDialogue(const Memory& memory, const std::map<int, std::string>& languages,
                 const std::vector<SidecarTags>& tags, std::optional<int> favoured) {
  std::set<int> voiced;
  for (const Cue& cue : memory.cues()) {
    if (!cue.voice().empty()) voiced.insert(cue.track());
  }
  const auto rank = [&](const auto& entry) {
    const auto& [index, language] = entry;
    const Track& track = memory.tracks(index);
    const int language_rank = LanguageRank(language, memory);
    return std::tuple(track.forced() || track.commentary(), language_rank != kAskedLanguageRank,
                      OriginRank(track, index == favoured), language_rank,
                      track.origin() == Track::PICTURE_SUBTITLES, track.embedded(),
                      tags[index].unknown, !voiced.contains(index), track.sdh());
  };
  return std::ranges::min_element(languages, {}, rank)->first;
}

void WarnOfOtherLanguage(const std::map<int, std::string>& languages, Memory& memory) {
  std::set<std::string> known;
  for (const auto& [index, language] : languages) known.insert(language);
  for (const auto& stream : memory.media().picture_subtitles()) known.insert(stream.language());
  known.erase("");
  const std::string& asked = memory.film().asked().subtitle_language();
  const bool listed = known.contains(asked);
  std::string text = fmt::format("it has no {}subtitles in the language {}",
                                 listed ? "full and readable " : "", asked);
  if (!listed && !known.empty()) text += fmt::format(", but in {}", fmt::join(known, ", "));
  AddWarning(memory, kLinkStage, text);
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

void LinkText(const Sidecars& sidecars, Memory& memory, const BitmapTrack* pictures) {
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
      if (AddSidecar(sidecar, memory)) tags.push_back(sidecar.tags);
    });
  }
  if (!sidecars.cast.empty()) attempt([&] { AddCast(ReadCastFile(sidecars.cast), memory); });
  if (pictures != nullptr) AddPictureSubtitles(*pictures, memory);
  const std::optional<int> favoured = AddSensedText(memory);
  tags.resize(memory.tracks_size());

  // Embedded cues may come in the order of their packets.
  auto& cues = *memory.mutable_cues();
  std::stable_sort(cues.pointer_begin(), cues.pointer_end(), [](const Cue* a, const Cue* b) {
    return std::pair(a->track(), a->start_ticks()) < std::pair(b->track(), b->start_ticks());
  });
  const std::map<int, std::string> languages = DialogueLanguages(memory);
  const int dialogue = languages.empty() ? -1 : PickDialogue(memory, languages, tags, favoured);
  if (const std::string& asked = memory.film().asked().subtitle_language();
      !asked.empty() && (dialogue < 0 || languages.at(dialogue) != asked)) {
    WarnOfOtherLanguage(languages, memory);
  }
  if (dialogue < 0) return;
  Track& track = *memory.mutable_tracks(dialogue);
  track.set_role(Track::DIALOGUE);
  if (IsSubtitles(track) && !track.forced() && !track.commentary()) {
    if (const std::string warning = SubtitleFitWarning(memory, dialogue); !warning.empty())
      AddWarning(memory, kLinkStage, warning);
  }
  if (tags[dialogue].unknown || tags[dialogue].commentary) {
    AddWarning(memory, kLinkStage,
               track.source() +
                   " gives the lines, though its name suggests that it may hold "
                   "something else; rename or remove it if so");
  }
  AddLines(dialogue, memory);
}

bool IsFromProbe(const Track& track) {
  return track.embedded() && track.origin() == Track::SUBTITLES;
}

std::vector<std::string> TextSubtitleLanguages(const Sidecars& sidecars, const Memory& memory) {
  std::vector<std::string> languages;
  std::set<int> with_cues;
  for (const Cue& cue : memory.cues()) with_cues.insert(cue.track());
  for (const int index : with_cues) {
    const Track& track = memory.tracks(index);
    if (IsFromProbe(track) && !track.forced() && !track.commentary() &&
        track.role() != Track::DESCRIPTION) {
      languages.push_back(track.language());
    }
  }
  for (const SubtitleSidecar& sidecar : sidecars.subtitles) {
    const SidecarTags& tags = sidecar.tags;
    if (tags.descriptions || tags.forced || tags.commentary) continue;
    try {
      const TimedText text = ReadSubtitleFile(sidecar.path, tags.language);
      if (!text.cues.empty())
        languages.push_back(tags.language.empty() ? text.language : tags.language);
    } catch (const Error&) {
      continue;  // LinkText reports it.
    }
  }
  return languages;
}

int LanguageRank(const std::string& language, const Memory& memory) {
  if (language.empty()) return 3;
  if (language == memory.film().asked().subtitle_language()) return kAskedLanguageRank;
  if (language == memory.media().audio_language()) return 1;
  return language == "en" ? 2 : 4;
}

}  // namespace cineloom
