#include "pipeline/edit_exports.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "inputs/timecode.h"
#include "media/film_header.h"
#include "pipeline/film_stamps.h"
#include "render/schedule.h"
#include "text/escape.h"
#include "text/utf8.h"
#include "timeline/edl.h"
#include "timeline/fcpxml.h"
#include "timeline/otio.h"
#include "timeline/playing_rate.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

// Opening a film takes longer than planning an edit, so each is opened once.
std::optional<Timecode> StartTimecode(const Film& film) {
  static std::mutex mutex;
  static std::map<std::string, std::optional<Timecode>> known;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = known.try_emplace(film.fingerprint() + film.path());
  if (is_new) entry->second = ParseTimecode(ReadFilmHeader(film.path()).timecode);
  return entry->second;
}

ConformSource ConformFilm(const std::string& id, const Memory& memory) {
  const Film& film = memory.film();
  const Media& media = memory.media();
  ConformSource source{id, film.path(), PlayingRate({media.rate_num(), media.rate_den()})};
  source.frames =
      std::max<int64_t>(Time{film.duration_ticks(), TickOf(film)}.In(source.rate.Inverse()), 1);
  source.width = film.display_width();
  source.height = film.display_height();
  source.channels = media.audio_stream() < 0 ? 0 : media.channels();
  source.sample_rate = media.sample_rate();
  const double rate = source.rate.ToDouble();
  source.drop_frame = MayDropFrames(rate);
  if (std::optional<Timecode> start = StartTimecode(film); start && start->frame < rate) {
    source.drop_frame = start->drop_frame = start->drop_frame && source.drop_frame;
    source.first_frame = FramesOf(*start, rate);
  }
  return source;
}

Sources ReadFilmFacts(const Timeline& timeline, const fs::path& archives,
                      const FilmFolders& films) {
  Sources sources;
  for (const Clip& clip : timeline.clips) {
    if (sources.contains(clip.film)) continue;
    const fs::path archive = ArchivePath(archives, clip.film);
    Memory& memory = sources[clip.film] =
        ArchiveReader(archive).ReadOnly({Memory::kFilmFieldNumber, Memory::kMediaFieldNumber});
    if (memory.film().fingerprint() != timeline.fingerprints.at(clip.film)) {
      throw Error(ErrorKind::kBadInput,
                  Printable(archive) +
                      " is now of another film than the edit was planned on; use --replan");
    }
    if (memory.film().ticks_per_second() <= 0 || memory.media().rate_num() <= 0 ||
        memory.media().rate_den() <= 0) {
      throw Error(ErrorKind::kBadInput,
                  Printable(archive) + " is damaged: it has no frame rate; analyse the film again");
    }
    memory.mutable_film()->set_path(LocateFilm(memory.film(), archive, films).path);
  }
  return sources;
}

Conform ConformEdit(std::string name, const Timeline& timeline, const Sources& sources) {
  const Schedule schedule = MakeSchedule(timeline, sources);
  Conform conform;
  conform.name = std::move(name);
  conform.rate = schedule.rate;
  conform.width = schedule.canvas.width;
  conform.height = schedule.canvas.height;
  conform.fade_in = schedule.FramesIn(timeline.dressing.fade_in);
  conform.fade_out = schedule.FramesIn(timeline.dressing.fade_out);
  std::map<std::string, size_t> places;
  for (size_t i = 0; i < timeline.clips.size(); ++i) {
    const Clip& clip = timeline.clips[i];
    const PlacedClip& placed = schedule.clips[i];
    const auto [place, is_new] = places.try_emplace(clip.film, places.size());
    if (is_new) conform.sources.push_back(ConformFilm(clip.film, *placed.source));
    const bool starts_stage = i == 0 || timeline.clips[i - 1].stage != clip.stage;
    conform.clips.push_back({clip.id, place->second,
                             clip.start.In(conform.sources[place->second].rate.Inverse()),
                             placed.first_frame, placed.frames, placed.style, placed.reach,
                             starts_stage ? OneLine(clip.stage) : "", clip.evidence});
  }
  const auto peer = std::ranges::find(conform.sources, conform.rate, &ConformSource::rate);
  conform.drop_frame =
      peer == conform.sources.end() ? MayDropFrames(conform.rate.ToDouble()) : peer->drop_frame;
  FitToSources(conform);
  return conform;
}

}  // namespace

void WriteExports(const EditFolder& folder, const Timeline& timeline, const fs::path& archives,
                  const FilmFolders& films) {
  const Conform conform =
      ConformEdit(folder.path().filename(), timeline, ReadFilmFacts(timeline, archives, films));
  folder.RemoveExports();
  for (int part = 1; const std::string& list : FormatEdls(conform))
    PublishFile(folder.edl(part++), list);
  PublishFile(folder.fcpxml(), FormatFcpxml(conform));
  PublishFile(folder.otio(), FormatOtio(conform));
}

bool HasCurrentExports(const EditFolder& folder, const Timeline& timeline, const fs::path& archives,
                       const FilmFolders& films) {
  std::error_code missing;
  const fs::file_time_type written = fs::last_write_time(folder.otio(), missing);
  if (missing || !FileExists(folder.edl(1)) || !FileExists(folder.fcpxml())) return false;
  const std::string otio = ReadFile(folder.otio());
  std::set<std::string> shown;
  for (const Clip& clip : timeline.clips) shown.insert(clip.film);
  return std::ranges::all_of(shown, [&](const std::string& id) {
    const fs::path archive = ArchivePath(archives, id);
    if (!FileExists(archive)) return true;
    const FilmPlace place = LocateFilm(FilmOfArchive(archive, ReadStamp(archive)), archive, films);
    // A job that cannot find the film must not undo what one with --films wrote.
    if (!place.Found()) return true;
    return fs::last_write_time(archive, missing) <= written &&
           otio.find(FileUri(place.path) + '"') != std::string::npos;
  });
}

}  // namespace cineloom
