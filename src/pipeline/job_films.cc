#include "pipeline/job_films.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "memory/archive_corpus.h"
#include "pipeline/job_spec.h"
#include "schema/memory.pb.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

bool IsSameFolder(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  return fs::equivalent(a, b, ignored);
}

// The archives of the output folder, which are opened only if one is asked for.
class Shelf {
 public:
  explicit Shelf(fs::path folder) : folder_(std::move(folder)) {}

  bool TakeAll() {
    return TakeIf([](const FilmEntry&) { return true; });
  }

  void TakeArchive(const fs::path& archive) {
    if (!IsSameFolder(archive.parent_path(), folder_)) {
      throw Error(
          ErrorKind::kUsage,
          fmt::format("{} is an archive, and those are added to where they are; give --out {}",
                      Printable(archive), Printable(archive.parent_path())));
    }
    TakeIf([&](const FilmEntry& film) { return film.id() == archive.stem(); });
  }

  // Another host has other paths, so the name of the film or of a folder above it will do too.
  bool TakeInPlaceOf(const FilmEntry& missing) {
    if (!missing.id().empty())
      return TakeIf([&](const FilmEntry& film) { return film.id() == missing.id(); });
    const fs::path given = missing.path();
    const fs::path whole = given.has_filename() ? given : given.parent_path();
    return TakeIf([&](const FilmEntry& film) {
             return (film.path() + "/").starts_with(whole.native() + "/");
           }) ||
           TakeIf([&](const FilmEntry& film) {
             return (film.path() + "/").find("/" + whole.filename().native() + "/") !=
                    std::string::npos;
           });
  }

  const std::map<std::string, FoundFilm>& taken() const { return taken_; }

 private:
  template <typename Wanted>
  bool TakeIf(const Wanted& wanted) {
    bool any = false;
    for (const FoundFilm& film : All()) {
      if (!wanted(film.entry)) continue;
      taken_.emplace(film.entry.id(), film);
      any = true;
    }
    return any;
  }

  const std::vector<FoundFilm>& All() {
    if (all_) return *all_;
    std::vector<FoundFilm>& all = all_.emplace();
    if (!IsFolder(folder_)) return all;
    for (const std::string& id : ArchiveCorpus(folder_).FilmIds()) {
      FoundFilm& film = all.emplace_back();
      film.entry.set_id(id);
      film.archive_only = true;
      try {
        const ArchiveReader archive(ArchivePath(folder_, id));
        film.entry.set_path(archive.ReadOnly({Memory::kFilmFieldNumber}).film().path());
      } catch (const Error& error) {
        film.problem = error.what();
      }
    }
    return all;
  }

  fs::path folder_;
  std::optional<std::vector<FoundFilm>> all_;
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

}  // namespace

std::vector<FoundFilm> ListFilms(const JobSpec& spec) {
  const bool archives_will_do = spec.AsksModels() || !spec.ReadsFilms();
  Shelf shelf(spec.archives);
  std::vector<FoundFilm> films;
  std::set<std::string> paths;
  for (FoundFilm& film : FindFilms(spec.films)) {
    const fs::path path = film.entry.path();
    if (path.extension() == kArchiveExtension && FileExists(path)) {
      shelf.TakeArchive(path);
    } else if (FileExists(path) || !archives_will_do || !shelf.TakeInPlaceOf(film.entry)) {
      film.archive_only = !spec.ReadsFilms() && FileExists(path);
      paths.insert(path.native());
      films.push_back(std::move(film));
    }
  }
  for (const fs::path& given : spec.films) {
    if (IsSameFolder(given, spec.archives) && (archives_will_do || films.empty())) shelf.TakeAll();
  }
  for (const auto& [id, film] : shelf.taken()) {
    if (!paths.contains(film.entry.path())) films.push_back(film);
  }
  if (!spec.films.empty()) RequireSome(films, spec.films);
  return films;
}

}  // namespace cineloom
