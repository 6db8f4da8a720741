#include "pipeline/film_ids.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "archive/archive.h"
#include "base/error.h"
#include "base/files.h"
#include "inputs/ids.h"
#include "memory/archive_corpus.h"
#include "pipeline/film_stamps.h"
#include "pipeline/film_units.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

// A piece of a path as part of a valid id.
std::string IdPart(const fs::path& name, size_t max_bytes) {
  std::string id;
  const std::string printable = Printable(name);
  for (std::string_view rest = Utf8Prefix(printable, max_bytes); !rest.empty();) {
    const char32_t code = TakeCodePoint(rest).value_or('_');
    const bool barred =
        code == '\\' || (code >= 0x80 && code < 0xA0) || (code == '.' && id.empty());
    AppendCodePoint(barred ? '_' : code, id);
  }
  return id;
}

class IdBook {
 public:
  IdBook(const fs::path& archives, const std::vector<FoundFilm>& films) {
    if (!IsFolder(archives)) return;
    std::set<std::string> job_paths;
    for (const FoundFilm& film : films) job_paths.insert(film.entry.path());
    const auto note = [&](const std::string& id, const Film& film) {
      holders_[NameKey(id)] = {film.path(), film.fingerprint()};
      by_path_.emplace(film.path(), id);
      if (!job_paths.contains(film.path())) unclaimed_.emplace(film.fingerprint(), id);
    };
    std::set<std::string> without_archive = StampedIds(archives);
    for (const std::string& id : ArchiveCorpus(archives).FilmIds()) {
      const fs::path archive = ArchivePath(archives, id);
      without_archive.erase(id);
      try {
        note(id, FilmOfArchive(archive, ReadStamp(archive)));
      } catch (const Error&) {
        continue;  // The probe of the film that takes this name deals with the file.
      }
    }
    // Corrections and replies go by the id, so it outlasts an archive that is being made again.
    for (const std::string& id : without_archive) {
      const fs::path archive = ArchivePath(archives, id);
      const Film film = ReadStamp(archive).head().film();
      if (film.path().empty() || holders_.contains(NameKey(id))) continue;
      if (FileExists(SetAsidePath(archive))) {
        note(id, film);
      } else {
        by_path_.emplace(film.path(), id);  // It was deleted, so another film may ask for the id.
      }
    }
  }

  // For an id that the user chose. Says why the film cannot have it, if so.
  std::string Claim(const FilmEntry& film) {
    const auto holder = holders_.find(NameKey(film.id()));
    const bool free = holder == holders_.end() || holder->second.path == film.path() ||
                      holder->second.fingerprint == Fingerprint(film);
    if (free && Give(film.id())) return {};
    return fmt::format("cannot give {} the id {}: it belongs to {}", Printable(film.path()),
                       film.id(),
                       free ? "another film of this job" : Printable(holder->second.path));
  }

  // Empty if no archive is of this path.
  std::string ByPath(const FilmEntry& film) {
    const auto known = by_path_.find(film.path());
    return known != by_path_.end() && Give(known->second) ? known->second : "";
  }

  // Empty unless this is an archived film that was moved, or copied under its name to another disk.
  std::string ByContent(const FilmEntry& film) {
    // Fingerprints start with the size, which spares reading all the films that are new.
    std::error_code ignored;
    const std::string size = fmt::format("{}-", fs::file_size(film.path(), ignored));
    const auto alike = unclaimed_.lower_bound(size);
    if (alike == unclaimed_.end() || !alike->first.starts_with(size)) return {};
    for (auto [at, end] = unclaimed_.equal_range(Fingerprint(film)); at != end; ++at) {
      const fs::path old = holders_.at(NameKey(at->second)).path;
      const bool same = !FileExists(old) || old.filename() == fs::path(film.path()).filename();
      if (same && Give(at->second)) return at->second;
    }
    return {};
  }

  std::string New(const FilmEntry& film) {
    const fs::path path = film.path();
    const auto take = [&](const std::string& id) {
      return IdProblem(id).empty() && !holders_.contains(NameKey(id)) && Give(id);
    };
    if (std::string plain = IdPart(path.stem(), 200); take(plain)) return plain;
    const std::string stem = IdPart(path.stem(), 140);
    std::string placed = stem + "-" + IdPart(path.parent_path().filename(), 50);
    if (take(placed)) return placed;
    for (int number = 2;; ++number) {
      if (std::string numbered = fmt::format("{}-{}", placed, number); take(numbered))
        return numbered;
    }
  }

 private:
  struct Holder {
    std::string path;
    std::string fingerprint;
  };

  static std::string Fingerprint(const FilmEntry& film) {
    try {
      return RecogniseFilm(film.path()).fingerprint;
    } catch (const Error&) {
      return {};  // Its probe reports the cause.
    }
  }

  bool Give(const std::string& id) { return given_.insert(NameKey(id)).second; }

  // By NameKey, since some file systems and all instructions ignore case.
  std::map<std::string, Holder> holders_;
  std::set<std::string> given_;
  std::map<std::string, std::string> by_path_;
  // The ids of archives whose paths are not in this job, by fingerprint.
  std::multimap<std::string, std::string> unclaimed_;
};

}  // namespace

void AssignIds(const fs::path& archives, std::vector<FoundFilm>& films) {
  if (std::ranges::all_of(films, &FoundFilm::from_archive)) return;
  IdBook book(archives, films);
  for (FoundFilm& film : films) {
    if (!film.entry.id().empty() && film.problem.empty()) film.problem = book.Claim(film.entry);
  }
  // Every film has its turn at a stronger claim before any has one at a weaker.
  for (const auto way : {&IdBook::ByPath, &IdBook::ByContent, &IdBook::New}) {
    for (FoundFilm& film : films) {
      if (film.entry.id().empty()) film.entry.set_id((book.*way)(film.entry));
    }
  }
}

}  // namespace cineloom
