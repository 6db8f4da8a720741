#include "pipeline/job_films.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "memory/archive_corpus.h"
#include "pipeline/film_places.h"
#include "pipeline/film_stamps.h"
#include "pipeline/job_spec.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

bool IsSameFolder(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored);
}

// The archives of the output folder, which are opened only if one is asked for.
class ArchivedFilms {
 public:
  explicit ArchivedFilms(fs::path folder) : folder_(std::move(folder)) {}

  void TakeAll() {
    Open();
    taken_ = all_;
  }

  void TakeArchive(const fs::path& archive) {
    if (!IsSameFolder(archive.parent_path(), folder_)) {
      throw Error(
          ErrorKind::kUsage,
          fmt::format("{} is an archive, and those are added to where they are; give --out {}",
                      Printable(archive), Printable(archive.parent_path())));
    }
    TakeById(archive.stem());
  }

  // Another host has other paths, so the name of the film or of a folder above it will do too.
  bool TakeInPlaceOf(const FilmEntry& missing) {
    if (!missing.id().empty()) return TakeById(missing.id());
    const fs::path given = missing.path();
    const fs::path whole = given.has_filename() ? given : given.parent_path();
    return TakeByPlace(whole) || TakeByPlace(whole.filename());
  }

  const std::map<std::string, FoundFilm>& taken() const { return taken_; }

 private:
  bool TakeById(const std::string& id) {
    Open();
    const auto found = all_.find(id);
    if (found != all_.end()) taken_.insert(*found);
    return found != all_.end();
  }

  bool TakeByPlace(const std::string& place) {
    Open();
    const auto found = ids_by_place_.find(place);
    if (found == ids_by_place_.end()) return false;
    // Once is enough, though many missing films may have this name.
    for (const std::string& id : std::exchange(found->second, {})) TakeById(id);
    return true;
  }

  void Open() {
    if (std::exchange(opened_, true) || !IsFolder(folder_)) return;
    for (const std::string& id : ArchiveCorpus(folder_).FilmIds()) {
      FoundFilm& film = all_[id];
      film.entry.set_id(id);
      film.archive_only = true;
      film.from_archive = true;
      try {
        const fs::path archive = ArchivePath(folder_, id);
        film.entry.set_path(FilmOfArchive(archive, ReadStamp(archive)).path());
      } catch (const Error& error) {
        film.problem = error.what();
      }
      for (fs::path place = film.entry.path(); place.has_filename(); place = place.parent_path()) {
        ids_by_place_[place].push_back(id);
        ids_by_place_[place.filename()].push_back(id);
      }
    }
  }

  fs::path folder_;
  bool opened_ = false;
  std::map<std::string, FoundFilm> all_;
  // By the path, and by the name, of each film and of each folder above it.
  std::map<std::string, std::vector<std::string>> ids_by_place_;
  std::map<std::string, FoundFilm> taken_;
};

void RequireSome(const std::vector<FoundFilm>& films, const std::vector<fs::path>& given) {
  if (films.empty() && IsFolder(given.front()) && !ArchiveCorpus(given.front()).FilmIds().empty()) {
    throw Error(ErrorKind::kUsage,
                fmt::format("there are no films in {0}, and its archives are added to where they "
                            "are; give --out {0}",
                            Printable(given.front())));
  }
  if (films.empty()) {
    throw Error(ErrorKind::kUsage, "there are no films in " + Printable(given.front()) +
                                       (given.size() > 1 ? " or the other folders" : ""));
  }
  const auto exists = [](const FoundFilm& film) {
    return film.archive_only || FileExists(film.entry.path());
  };
  if (std::ranges::none_of(films, exists)) {
    throw Error(ErrorKind::kUsage,
                fmt::format("cannot find {}{}", Printable(films.front().entry.path()),
                            films.size() > 1 ? " or any of the other films" : ""));
  }
}

std::set<std::string> StampedPaths(const fs::path& archives) {
  std::set<std::string> paths;
  for (const std::string& id : StampedIds(archives))
    paths.insert(ReadStamp(ArchivePath(archives, id)).head().film().path());
  return paths;
}

// Empty if --films has the film. It is not linked again there, as its subtitles may have stayed.
std::string ProblemOfMoved(const FoundFilm& film, const JobSpec& spec) {
  const fs::path archive = ArchivePath(spec.archives, film.entry.id());
  const FilmPlace place =
      LocateFilm(FilmOfArchive(archive, ReadStamp(archive)), archive, spec.film_folders);
  return place.Found() ? "" : WhyNotFound(place, spec.film_folders);
}

}  // namespace

std::vector<FoundFilm> ListFilms(const JobSpec& spec) {
  const bool archives_will_do = spec.AsksModels() || !spec.ReadsFilms();
  const bool seeks_moved = !spec.film_folders.empty();
  const std::set<std::string> stamped =
      spec.films.empty() ? std::set<std::string>() : StampedPaths(spec.archives);
  const auto is_stamped = [&](const fs::path& file) { return stamped.contains(file); };
  ArchivedFilms archived(spec.archives);
  std::vector<FoundFilm> films;
  std::set<std::string> paths;
  for (FoundFilm& film : FindFilms(spec.films, is_stamped)) {
    const fs::path path = film.entry.path();
    if (path.extension() == kArchiveExtension && FileExists(path)) {
      archived.TakeArchive(path);
    } else if (FileExists(path) || !(archives_will_do || seeks_moved) ||
               !archived.TakeInPlaceOf(film.entry)) {
      film.archive_only = !spec.ReadsFilms() && FileExists(path);
      TrackChoices tracks = spec.tracks;
      tracks.MergeFrom(film.entry.tracks());
      *film.entry.mutable_tracks() = std::move(tracks);
      paths.insert(path.native());
      films.push_back(std::move(film));
    }
  }
  for (const fs::path& given : spec.films) {
    if (IsSameFolder(given, spec.archives) && (archives_will_do || films.empty()))
      archived.TakeAll();
    if (seeks_moved && films.empty() && IsFolder(given)) {
      FilmEntry emptied;
      emptied.set_path(fs::canonical(given));
      archived.TakeInPlaceOf(emptied);
    }
  }
  for (const auto& [id, film] : archived.taken()) {
    if (paths.contains(film.entry.path())) continue;
    films.push_back(film);
    if (seeks_moved && !archives_will_do && film.problem.empty())
      films.back().problem = ProblemOfMoved(film, spec);
  }
  if (!spec.films.empty()) RequireSome(films, spec.films);
  return films;
}

}  // namespace cineloom
