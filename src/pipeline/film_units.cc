#include "pipeline/film_units.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "base/record_file.h"
#include "media/probe.h"
#include "memory/archive_corpus.h"
#include "memory/link_text.h"
#include "perceive/cut_sense.h"
#include "perceive/face_sense.h"
#include "perceive/listen.h"
#include "perceive/object_sense.h"
#include "perceive/ranges.h"
#include "perceive/scenery_sense.h"
#include "perceive/text_sense.h"
#include "perceive/watch.h"
#include "pipeline/archived.h"
#include "pipeline/asked_tracks.h"
#include "pipeline/film_stamps.h"
#include "pipeline/link_film.h"
#include "pipeline/output_folder.h"
#include "pipeline/provenance.h"
#include "pipeline/senses.h"
#include "pipeline/unit_files.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

// An unreadable file under the archive's name may still matter to somebody, so it is renamed.
void SetAside(const fs::path& archive, Probed& probed) {
  fs::path aside = SetAsidePath(archive);
  for (int number = 2; FileExists(aside); ++number)
    aside = fmt::format("{}-{}", SetAsidePath(archive).native(), number);
  fs::rename(archive, aside);
  const bool was_paid_for = FileExists(RepliesFolder(archive.parent_path()) /
                                       archive.filename().replace_extension(".jsonl"));
  probed.add_warnings(fmt::format(
      "its old archive was damaged, and is now {}{}", Printable(aside),
      was_paid_for ? "; with the same --llm, its narrative comes back from the kept replies" : ""));
}

// Empty if there is no usable archive of this film.
Memory ReadOldArchive(const FilmUnit& unit, Probed& probed) {
  const fs::path path = UnitFiles(unit).Archive();
  if (!FileExists(path)) return {};
  const InputFile readable(path);  // One that we may not read is not damaged.
  try {
    Memory memory = ArchiveReader(path, ArchiveReader::Check::kFirst).Verify();
    CheckMemory(memory, path);
    if (HasLayer(memory, ProbeLayer(unit.fingerprint()))) return memory;
    if (memory.film().fingerprint() != unit.fingerprint())
      probed.add_warnings("the film has changed since its last analysis, which is replaced");
    return {};
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kBadInput) throw;
    SetAside(path, probed);
    return {};
  }
}

bool IsUpToDate(const FilmUnit& unit, const Sidecars& sidecars, const Memory& head) {
  const auto has_subtitles = [&] { return HasWrittenDialogue(unit, sidecars, head); };
  return HasLayer(head, ProbeLayer(unit.fingerprint())) &&
         AskedSettings(AskedOf(unit, head)) == AskedSettings(head.film().asked()) &&
         MissingSenses(unit.fingerprint(), unit.toolkit(), head, has_subtitles).empty() &&
         IsLinked(unit, sidecars, head);
}

// Runs `work`, which reads the film and publishes `results`. If the film changes meanwhile they are
// taken back, and that is the error, whatever the decoder made of it.
template <typename Work>
Outcome WhileFilmStays(const FilmUnit& unit, std::initializer_list<fs::path> results,
                       const Work& work) {
  const auto check = [&] {
    try {
      RequireSameFilm(unit.film().path(), unit.fingerprint(), "analysed");
    } catch (const Error&) {
      for (const fs::path& result : results) RemoveTree(result);
      throw;
    }
  };
  RequireSameFilm(unit.film().path(), unit.fingerprint(), "analysed");
  Outcome outcome;
  try {
    outcome = work();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kStopped) check();
    throw;
  }
  check();
  return outcome;
}

Memory Probe(const FilmUnit& unit, const Asked& asked, const Checkpoint& checkpoint) {
  Memory memory;
  WhileFilmStays(unit, {}, [&] {
    memory = ProbeFilm(unit.film().path(), asked, checkpoint);
    return Outcome();
  });
  memory.mutable_film()->set_fingerprint(unit.fingerprint());
  *memory.add_provenance() = ProbeLayer(unit.fingerprint());
  return memory;
}

bool HearsSpeech(const UnitFiles& files) {
  return files.Runs(kVoicesSense) || files.Runs(kTranscriptSense);
}

// Lists the units that are still to run before the link.
void ListWork(const FilmUnit& unit, const Memory& memory, Probed& probed) {
  const UnitFiles files(unit);
  probed.set_fingerprint(unit.fingerprint());
  *probed.mutable_senses() = unit.senses();
  const bool lacks_ambience = files.Runs(kAmbienceSense) && !IsWholeRecordFile(files.Ambience());
  const bool lacks_speech = files.Runs(kSpeechSense) && !IsWholeRecordFile(files.Speech());
  probed.set_needs_speech(lacks_speech || lacks_ambience);
  if (probed.needs_speech() && files.Runs(kSpeechSense)) return;
  if (HearsSpeech(files)) {
    for (Range& range : SplitSpeech(memory.film(), ReadObserved(files.Speech()))) {
      if (!IsWholeRecordFile(files.Heard(range))) *probed.add_to_hear() = std::move(range);
    }
  }
  if (!files.Runs(kShotsSense)) return;
  for (Range& range : SplitIntoRanges(memory)) {
    if (!IsWholeRecordFile(files.Watched(range))) *probed.add_to_watch() = std::move(range);
  }
}

Outcome RangeDone() {
  Outcome outcome;
  outcome.set_range_done(true);
  return outcome;
}

Outcome ListenToFilm(const FilmUnit& unit, const Checkpoint& checkpoint) {
  const UnitFiles files(unit);
  const Memory memory = files.ReadProbe();
  const Toolkit& toolkit = unit.toolkit();
  Observed observed;
  if (!unit.has_range() && !files.Runs(kSpeechSense)) {
    FindAmbience(memory, observed, checkpoint);
    WriteObserved(files.Ambience(), observed);
    return RangeDone();
  }
  if (!unit.has_range()) {
    Observed ambience;
    FindSpeech(memory, toolkit.voice_activity(), observed, checkpoint,
               files.Runs(kAmbienceSense) ? &ambience : nullptr);
    if (files.Runs(kAmbienceSense)) WriteObserved(files.Ambience(), ambience);
    WriteObserved(files.Speech(), observed);
    Outcome outcome;
    ListWork(unit, memory, *outcome.mutable_probed());
    return outcome;
  }

  const Observed heard = ReadObserved(files.Speech());
  const double split = files.Runs(kTranscriptSense) ? 0.25 : 1;
  if (files.Runs(kVoicesSense)) {
    EmbedVoices(memory, heard, unit.range(), toolkit.voiceprint(), observed,
                [&](double share) { checkpoint(split * share); });
  }
  if (files.Runs(kTranscriptSense)) {
    Transcribe(memory, heard, unit.range(), toolkit.speech_to_text(), observed,
               [&](double share) { checkpoint(split + (1 - split) * share); });
  }
  WriteObserved(files.Heard(unit.range()), observed);
  return RangeDone();
}

Outcome WatchFilm(const FilmUnit& unit, const Checkpoint& checkpoint) {
  const UnitFiles files(unit);
  const Memory memory = files.ReadProbe();
  const Toolkit& toolkit = unit.toolkit();
  const Range& range = unit.range();
  const Observed heard = files.Runs(kLipsSense) ? ReadObserved(files.Speech()) : Observed();
  std::vector<std::unique_ptr<PictureSense>> senses;
  if (files.Runs(kFacesSense))
    senses.push_back(
        MakeFaceSense(memory, range, toolkit, files.Runs(kLipsSense) ? &heard : nullptr));
  if (files.Runs(kObjectsSense)) senses.push_back(MakeObjectSense(toolkit));
  if (files.Runs(kScenerySense))
    senses.push_back(MakeScenerySense(memory.film(), toolkit.scenery()));
  if (files.Runs(kTextSense)) senses.push_back(MakeTextSense(memory.film(), range, toolkit));
  if (files.Runs(kCutsSense)) senses.push_back(MakeCutSense(range, toolkit.shot_detection()));
  WatchRange(memory, range, senses, files.Watched(range), checkpoint);
  return RangeDone();
}

}  // namespace

fs::path SetAsidePath(const fs::path& archive) { return archive.native() + ".damaged"; }

Outcome RunProbe(FilmUnit unit, const Checkpoint& checkpoint) {
  const fs::path archive = ArchivePath(unit.archives(), unit.film().id());
  const FilmStamp stamp = ReadStamp(archive);
  if (stamp.has_head() && !FileExists(unit.film().path())) {
    throw Error(ErrorKind::kBadInput,
                fmt::format("cannot find {}; put it back, or give its new folder to --films",
                            Printable(unit.film().path())));
  }
  const RecognisedFilm film = RecogniseFilm(unit.film().path(), stamp);
  unit.set_fingerprint(film.fingerprint);
  const Sidecars sidecars =
      FindSidecars(unit.film().path(), {unit.subtitles().begin(), unit.subtitles().end()});
  Outcome outcome;
  if (film.state == stamp.film_state() && VouchesFor(stamp, archive) &&
      IsUpToDate(unit, sidecars, stamp.head())) {
    UnitFiles(unit).Remove();  // A kill just after the archive was written leaves them.
    *outcome.mutable_archived() = stamp.archived();
    return outcome;
  }
  Probed& probed = *outcome.mutable_probed();
  probed.set_fingerprint(unit.fingerprint());
  Memory old = ReadOldArchive(unit, probed);
  const Asked asked = AskedOf(unit, old);

  std::optional<Memory> memory;
  if (old.has_film()) {
    if (NeedsNewProbe(asked, old)) AdoptProbe(memory.emplace(Probe(unit, asked, checkpoint)), old);
    *old.mutable_film()->mutable_asked() = asked;
  }
  const auto has_subtitles = [&] {
    if (old.has_film()) return HasWrittenDialogue(unit, sidecars, old);
    return !TextSubtitleLanguages(sidecars, old).empty() ||
           HasWrittenDialogue(unit, sidecars, memory.emplace(Probe(unit, asked, checkpoint)));
  };
  for (std::string& sense : MissingSenses(unit.fingerprint(), unit.toolkit(), old, has_subtitles))
    unit.add_senses(std::move(sense));
  const UnitFiles files(unit);
  if (unit.senses().empty()) {
    files.Remove();
    if (memory) files.StartWith(*memory);
    if (!IsLinked(unit, sidecars, old)) return outcome;
    WriteStamp(archive, old, film);
    return ArchivedOutcome(old, /*kept=*/true);
  }

  if (files.HasProbe()) {
    memory = files.ReadProbe();
  } else {
    if (!memory) memory = Probe(unit, asked, checkpoint);
    files.StartWith(*memory);
  }
  if (!files.Runs(kSpeechSense) && (HearsSpeech(files) || files.Runs(kLipsSense))) {
    Observed heard;
    *heard.mutable_speech() = old.observed().speech();
    WriteObserved(files.Speech(), heard);
  }
  ListWork(unit, *memory, probed);
  return outcome;
}

Outcome RunListen(const FilmUnit& unit, const Checkpoint& checkpoint) {
  const UnitFiles files(unit);
  const auto listen = [&] { return ListenToFilm(unit, checkpoint); };
  if (unit.has_range()) return WhileFilmStays(unit, {files.Heard(unit.range())}, listen);
  return WhileFilmStays(unit, {files.Speech(), files.Ambience()}, listen);
}

Outcome RunWatch(const FilmUnit& unit, const Checkpoint& checkpoint) {
  return WhileFilmStays(unit, {UnitFiles(unit).Watched(unit.range())},
                        [&] { return WatchFilm(unit, checkpoint); });
}

Outcome RunLink(const FilmUnit& unit, const Checkpoint& checkpoint) {
  const UnitFiles files(unit);
  const RecognisedFilm film = RequireSameFilm(unit.film().path(), unit.fingerprint(), "analysed");
  try {
    const Memory memory = LinkFilm(unit, checkpoint);
    WriteStamp(files.Archive(), memory, film);
    files.Remove();
    return ArchivedOutcome(memory, /*kept=*/false);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kBadInput) throw;
    RequireSameFilm(unit.film().path(), unit.fingerprint(), "analysed");
    // If they are whole, the film is bad. Otherwise the next run needs only the damaged one anew.
    if (files.AreWhole()) files.Remove();
    throw;
  }
}

}  // namespace cineloom
