#include "pipeline/film_stamps.h"

#include <fmt/format.h>

#include <map>
#include <mutex>

#include "archive/archive.h"
#include "archive/seal.h"
#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "inputs/file_state.h"
#include "pipeline/archived.h"
#include "pipeline/output_folder.h"
#include "pipeline/unit_files.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

fs::path StampsFolder(const fs::path& archives) { return WorkFolder(archives) / "stamps"; }

fs::path StampPath(const fs::path& archive) {
  return StampsFolder(archive.parent_path()) / archive.stem();
}

// All that MissingSenses, HasWrittenDialogue and IsLinked look at.
Memory HeadOf(const Memory& memory) {
  Memory head;
  *head.mutable_film() = memory.film();
  *head.mutable_provenance() = memory.provenance();
  *head.mutable_tracks() = memory.tracks();
  std::set<int> with_cues;
  for (const Cue& cue : memory.cues()) {
    if (with_cues.insert(cue.track()).second) head.add_cues()->set_track(cue.track());
  }
  for (const Portrait& portrait : memory.observed().portraits())
    head.mutable_observed()->add_portraits()->set_hash(portrait.hash());
  head.mutable_media()->set_audio_language(memory.media().audio_language());
  *head.mutable_media()->mutable_picture_subtitles() = memory.media().picture_subtitles();
  const SubtitleReading& reading = memory.observed().picture_subtitles();
  SubtitleReading& noted = *head.mutable_observed()->mutable_picture_subtitles();
  noted.set_key(reading.key());
  noted.set_weights(reading.weights());
  if (!reading.cues().empty()) noted.add_cues();
  return head;
}

}  // namespace

RecognisedFilm RecogniseFilm(const fs::path& film, const FilmStamp& stamp) {
  static std::mutex mutex;
  static std::map<fs::path, RecognisedFilm> seen;
  // Taken first, so that a change during the reading leaves a state that no longer holds.
  const FileState state = StateOfFile(film);
  if (!state.settled) return {FingerprintFile(film), ""};
  if (stamp.film_state() == state.key) return {stamp.head().film().fingerprint(), state.key};
  {
    const std::scoped_lock lock(mutex);
    const auto known = seen.find(film);
    if (known != seen.end() && known->second.state == state.key) return known->second;
  }
  RecognisedFilm read{FingerprintFile(film), state.key};
  const std::scoped_lock lock(mutex);
  return seen[film] = std::move(read);
}

RecognisedFilm RequireSameFilm(const fs::path& film, const std::string& fingerprint,
                               std::string_view work) {
  if (!FileExists(film)) {
    throw Error(ErrorKind::kBadInput,
                fmt::format("{} vanished while it was {}; put it back, and run the command again",
                            Printable(film), work));
  }
  RecognisedFilm now = RecogniseFilm(film);
  if (now.fingerprint != fingerprint) {
    throw Error(ErrorKind::kBadInput,
                fmt::format("{} changed while it was {}; analyse it again", Printable(film), work));
  }
  return now;
}

FilmStamp ReadStamp(const fs::path& archive) {
  try {
    const fs::path path = StampPath(archive);
    return FileExists(path) ? ReadMessage<FilmStamp>(path) : FilmStamp();
  } catch (const Error&) {
    return {};
  }
}

void WriteStamp(const fs::path& archive, const Memory& memory, const RecognisedFilm& film) {
  FilmStamp stamp;
  stamp.set_film_state(film.state);
  // An archive is only ever replaced by another file, so its state need not have settled.
  stamp.set_archive_state(StateOfFile(archive).key);
  stamp.set_seal(ReadSeal(archive));
  *stamp.mutable_head() = HeadOf(memory);
  *stamp.mutable_archived() = ArchivedOutcome(memory, /*kept=*/true).archived();
  try {
    MakeFolders(StampsFolder(archive.parent_path()));
    WriteMessage(StampPath(archive), stamp);
    RemoveTree(DamageMarkOf(archive));
  } catch (const Error&) {
    return;
  }
}

bool IsFilmAsStamped(const fs::path& film, const fs::path& archive) {
  const std::string stamped = ReadStamp(archive).film_state();
  return !stamped.empty() && stamped == StateOfFile(film).key;
}

void DistrustFilm(const fs::path& archive) {
  FilmStamp stamp = ReadStamp(archive);
  if (stamp.film_state().empty()) return;
  stamp.clear_film_state();
  WriteMessage(StampPath(archive), stamp);
}

bool VouchesFor(const FilmStamp& stamp, const fs::path& archive) {
  return stamp.has_head() && stamp.archive_state() == StateOfFile(archive).key &&
         !FileExists(DamageMarkOf(archive));
}

Film FilmOfArchive(const fs::path& archive, const FilmStamp& stamp) {
  if (stamp.has_head() && (stamp.archive_state() == StateOfFile(archive).key ||
                           (!stamp.seal().empty() && stamp.seal() == ReadSeal(archive)))) {
    return stamp.head().film();
  }
  try {
    return ArchiveReader(archive).ReadOnly({Memory::kFilmFieldNumber}).film();
  } catch (const Error&) {
    if (!stamp.has_head()) throw;
    return stamp.head().film();
  }
}

std::set<std::string> StampedIds(const fs::path& archives) {
  std::set<std::string> ids;
  if (!IsFolder(StampsFolder(archives))) return ids;
  for (const fs::path& path : ListFolder(StampsFolder(archives))) {
    std::string id = path.filename();
    if (!id.starts_with('.') && IsValidUtf8(id)) ids.insert(std::move(id));
  }
  return ids;
}

}  // namespace cineloom
