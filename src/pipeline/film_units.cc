#include "pipeline/film_units.h"

#include <fmt/format.h>

#include <optional>
#include <utility>
#include <vector>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/record_file.h"
#include "inputs/sidecars.h"
#include "media/probe.h"
#include "memory/archive_corpus.h"
#include "memory/events.h"
#include "memory/link_shots.h"
#include "memory/link_text.h"
#include "perceive/ranges.h"
#include "perceive/watch.h"
#include "pipeline/output_folder.h"
#include "pipeline/provenance.h"
#include "schema/film_time.h"
#include "schema/stages.h"
#include "schema/unit.pb.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

// The files that one film's units leave for each other.
class UnitFiles {
 public:
  UnitFiles(const FilmUnit& unit, const std::string& fingerprint)
      : film_path_(unit.film().path()),
        top_(WorkFolder(unit.archives()) / "units" / unit.film().id()),
        folder_(top_ / WatchLayer(fingerprint).key()) {}

  bool HasProbe() const { return IsWholeRecordFile(folder_ / kProbeStage); }

  Memory ReadProbe() const {
    Memory memory;
    if (!memory.ParseFromString(RecordReader(folder_ / kProbeStage).Next().value_or(""))) {
      throw Error(ErrorKind::kSystem, "a probe unit's file has the wrong layout");
    }
    memory.mutable_film()->set_path(film_path_);  // It may have moved since.
    return memory;
  }

  // Whatever was there belongs to another film or version.
  void StartWith(const Memory& probed) const {
    Remove();
    MakeFolders(folder_);
    RecordWriter writer(folder_ / kProbeStage);
    writer.Add(probed.SerializeAsString());
    writer.Publish();
  }

  fs::path Watched(const Range& range) const {
    return folder_ / fmt::format("{}-{}", kWatchStage, range.start_ticks());
  }

  void Remove() const { RemoveTree(top_); }

 private:
  std::string film_path_;
  fs::path top_;
  fs::path folder_;
};

fs::path ArchiveOf(const FilmUnit& unit) { return ArchivePath(unit.archives(), unit.film().id()); }

Outcome Describe(const Memory& memory, bool kept) {
  Outcome outcome;
  Archived& archived = *outcome.mutable_archived();
  archived.set_kept(kept);
  archived.set_seconds(SecondsOf(memory.film(), memory.film().duration_ticks()));
  archived.set_shots(memory.shots_size());
  archived.set_lines(memory.lines_size());
  *archived.mutable_notices() = memory.notices();
  return outcome;
}

// An unreadable file under the archive's name may still matter to somebody, so it is renamed.
void SetAside(const fs::path& archive, Probed& probed) {
  fs::path aside = archive.native() + ".damaged";
  for (int number = 2; FileExists(aside); ++number)
    aside = fmt::format("{}.damaged-{}", archive.native(), number);
  fs::rename(archive, aside);
  probed.add_warnings(
      fmt::format("its old archive could not be read, and is now {}", Printable(aside)));
}

// Nothing if there is no usable archive. Its pictures are checked only if `link` will copy them.
std::optional<Memory> ReadOldArchive(const fs::path& path, const Layer& link, Probed& probed) {
  if (!FileExists(path)) return std::nullopt;
  const InputFile readable(path);  // One that we may not read is not damaged.
  try {
    const ArchiveReader archive(path);
    Memory memory = archive.ReadAll();
    CheckMemory(memory, path);
    if (!HasLayer(memory, link)) archive.Verify();
    return memory;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kBadInput) throw;
    SetAside(path, probed);
    return std::nullopt;
  }
}

// Leaves only what came from the film's own file.
void ForgetLinkLayer(Memory& memory) {
  const auto erase_if = [](auto* list, const auto& unwanted) {
    list->erase(std::remove_if(list->begin(), list->end(), unwanted), list->end());
  };
  // Embedded tracks come first, so they keep their numbers.
  erase_if(memory.mutable_cues(),
           [&](const Cue& cue) { return !memory.tracks(cue.track()).embedded(); });
  erase_if(memory.mutable_tracks(), [](const Track& track) { return !track.embedded(); });
  for (Track& track : *memory.mutable_tracks()) {
    if (track.role() == Track::DIALOGUE) track.set_role(Track::ALTERNATE);
  }
  erase_if(memory.mutable_notices(),
           [](const Notice& notice) { return notice.stage() == kLinkStage; });
  erase_if(memory.mutable_provenance(),
           [](const Layer& layer) { return layer.stage() == kLinkStage; });
  memory.mutable_film()->clear_aliases();
  memory.clear_lines();
  memory.clear_characters();
  memory.clear_events();
}

void AddLinkLayer(const FilmUnit& unit, Memory& memory) {
  const FilmEntry& entry = unit.film();
  Film& film = *memory.mutable_film();
  film.set_id(entry.id());
  film.set_path(entry.path());
  film.set_title(entry.title());
  film.set_year(entry.year());
  film.set_series(entry.series());
  film.set_season(entry.season());
  film.set_episode(entry.episode());
  const Sidecars sidecars = FindSidecars(entry.path());
  *memory.add_provenance() = LinkLayer(unit.fingerprint(), entry, sidecars);
  LinkText(sidecars, memory);
  GroupEvents(memory);
}

Memory Relink(const FilmUnit& unit) {
  const ArchiveReader old(ArchiveOf(unit));
  Memory memory = old.ReadAll();
  ForgetLinkLayer(memory);
  AddLinkLayer(unit, memory);
  WriteArchive(ArchiveOf(unit), memory, [&](int key_frame) { return old.ReadJpeg(key_frame); });
  return memory;
}

Memory LinkAnew(const FilmUnit& unit, const UnitFiles& files, const Checkpoint& checkpoint) {
  Memory memory = files.ReadProbe();
  std::vector<fs::path> watched;
  for (const Range& range : SplitIntoRanges(memory)) watched.push_back(files.Watched(range));
  const KeyFramePictures pictures = LinkShots(std::move(watched), memory, checkpoint);
  *memory.add_provenance() = WatchLayer(unit.fingerprint());
  AddLinkLayer(unit, memory);
  WriteArchive(ArchiveOf(unit), memory, pictures);
  return memory;
}

}  // namespace

Outcome RunProbe(const FilmUnit& unit, const Checkpoint& checkpoint) {
  const FilmEntry& film = unit.film();
  const std::string fingerprint = FingerprintFile(film.path());
  const UnitFiles files(unit, fingerprint);
  Outcome outcome;
  Probed& probed = *outcome.mutable_probed();
  probed.set_fingerprint(fingerprint);

  const Layer link = LinkLayer(fingerprint, film, FindSidecars(film.path()));
  const std::optional<Memory> old = ReadOldArchive(ArchiveOf(unit), link, probed);
  if (old && HasLayer(*old, WatchLayer(fingerprint))) {
    files.Remove();  // A kill just after the archive was written leaves them.
    return HasLayer(*old, link) ? Describe(*old, /*kept=*/true) : outcome;
  }

  Memory memory;
  if (files.HasProbe()) {
    memory = files.ReadProbe();
  } else {
    memory = ProbeFilm(film.path(), checkpoint);
    memory.mutable_film()->set_fingerprint(fingerprint);
    *memory.add_provenance() = ProbeLayer(fingerprint);
    files.StartWith(memory);
  }
  for (Range& range : SplitIntoRanges(memory)) {
    if (!IsWholeRecordFile(files.Watched(range))) *probed.add_to_watch() = std::move(range);
  }
  return outcome;
}

Outcome RunWatch(const FilmUnit& unit, const Checkpoint& checkpoint) {
  const UnitFiles files(unit, unit.fingerprint());
  WatchRange(files.ReadProbe(), unit.range(), files.Watched(unit.range()), checkpoint);
  Outcome outcome;
  outcome.set_range_done(true);
  return outcome;
}

Outcome RunLink(const FilmUnit& unit, const Checkpoint& checkpoint) {
  const UnitFiles files(unit, unit.fingerprint());
  try {
    if (FingerprintFile(unit.film().path()) != unit.fingerprint()) {
      throw Error(
          ErrorKind::kBadInput,
          Printable(unit.film().path()) + " changed while it was analysed; run the command again");
    }
    const Memory memory = files.HasProbe() ? LinkAnew(unit, files, checkpoint) : Relink(unit);
    files.Remove();
    return Describe(memory, /*kept=*/false);
  } catch (const Error& error) {
    // After a full disk or a signal they are still good; after a bad film they are not.
    if (error.kind() == ErrorKind::kBadInput) files.Remove();
    throw;
  }
}

}  // namespace cineloom
