#include "bench/cinebench_films.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "archive/archive.h"
#include "base/error.h"
#include "inputs/cast_file.h"
#include "inputs/input_node.h"
#include "inputs/sidecars.h"
#include "media/film_header.h"
#include "memory/archive_corpus.h"
#include "schema/film_time.h"
#include "schema/job.pb.h"
#include "text/utf8.h"

namespace cineloom::cinebench {
namespace {

namespace fs = std::filesystem;

void ReadArchiveInto(const fs::path& archive, KnownFilm& known) {
  const Memory memory = ArchiveReader(archive).ReadOnly(
      {Memory::kFilmFieldNumber, Memory::kMediaFieldNumber, Memory::kShotsFieldNumber});
  CheckMemory(memory, archive);
  const Film& film = memory.film();
  known.path = film.path();
  known.titles.assign(film.aliases().begin(), film.aliases().end());
  known.titles.push_back(film.title());
  known.seconds = SecondsOf(film, film.duration_ticks());
  known.rate = Rational{memory.media().rate_num(), memory.media().rate_den()}.ToDouble();
  for (const Shot& shot : memory.shots())
    known.shots.push_back({SecondsOf(film, shot.start_ticks()), SecondsOf(film, shot.end_ticks())});
}

// A proxy has another extension than its film.
bool IsLooselyNamed(const KnownFilm& film, const std::string& name) {
  std::vector<std::string> own = film.titles;
  own.insert(own.end(), {film.id, CleanText(film.path.stem().native())});
  const std::string whole = FieldKey(name);
  const std::string extension = fs::path(name).extension();
  const bool is_file = extension.size() > 1 && extension.size() <= 5 &&
                       extension.find_first_not_of(".0123456789") != std::string::npos;
  const std::string stem = is_file ? FieldKey(fs::path(name).stem().native()) : whole;
  return std::ranges::any_of(own, [&](const std::string& text) {
    const std::string key = FieldKey(text);
    return !key.empty() && (key == whole || key == stem);
  });
}

std::vector<const KnownFilm*> FilmsNamed(const KnownFilms& films, const std::string& name) {
  const std::vector<std::function<bool(const KnownFilm&)>> tests{
      [&](const KnownFilm& film) { return film.id == name; },
      [&](const KnownFilm& film) { return film.path.filename() == name; },
      [&](const KnownFilm& film) { return IsLooselyNamed(film, name); }};
  std::vector<const KnownFilm*> found;
  for (const auto& fits : tests) {
    for (const KnownFilm& film : films) {
      if (fits(film)) found.push_back(&film);
    }
    if (!found.empty()) break;
  }
  return found;
}

}  // namespace

KnownFilms FilmsOfArchives(const fs::path& archives) {
  KnownFilms films;
  for (const std::string& id : ArchiveCorpus(archives).FilmIds()) {
    KnownFilm& film = films.emplace_back();
    film.id = id;
    try {
      ReadArchiveInto(ArchivePath(archives, id), film);
    } catch (const Error& error) {
      film.problem = error.what();
    }
  }
  return films;
}

KnownFilm FilmBeforeAnalysis(const FilmEntry& entry) {
  const FilmHeader header = ReadFilmHeader(entry.path());
  KnownFilm film{entry.id(), entry.path(), {entry.title()}, header.seconds, header.rate, {}, {}};
  const fs::path cast_file = FindSidecars(film.path).cast;
  try {
    if (cast_file.empty()) return film;
    const CastFile cast = ReadCastFile(cast_file);
    film.titles.push_back(cast.title);
    film.titles.insert(film.titles.end(), cast.aliases.begin(), cast.aliases.end());
    return film;
  } catch (const Error&) {
    return film;  // The analysis reports it.
  }
}

const KnownFilm& FindFilm(const KnownFilms& films, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const std::vector<const KnownFilm*> found = FilmsNamed(films, name);
    if (found.empty()) continue;
    if (found.size() > 1) {
      throw Error(ErrorKind::kBadInput,
                  fmt::format("{} may be {} or {}; name the film by its id", QuoteValue(name),
                              QuoteValue(found[0]->id), QuoteValue(found[1]->id)));
    }
    if (!found.front()->problem.empty()) throw Error(ErrorKind::kBadInput, found.front()->problem);
    return *found.front();
  }
  constexpr size_t kMostListed = 5;
  std::vector<std::string> ids;
  for (size_t i = 0; i < std::min(films.size(), kMostListed); ++i) ids.push_back(films[i].id);
  throw Error(ErrorKind::kBadInput,
              fmt::format("there is no film {}; the films are {}{}",
                          QuoteValue(names.empty() ? "" : names.front()), fmt::join(ids, ", "),
                          films.size() > kMostListed ? " and others" : ""));
}

void AppendShots(const KnownFilm& film, SecondsRange range, std::vector<ShotUse>& shots) {
  // Exactly half counts, however the seconds were rounded to binary.
  constexpr double kRounding = 1e-9;
  for (auto shot = std::ranges::upper_bound(film.shots, range.start, {}, &SecondsRange::end);
       shot != film.shots.end() && shot->start < range.end; ++shot) {
    const double overlap = std::min(shot->end, range.end) - std::max(shot->start, range.start);
    if (2 * overlap + kRounding >= std::min(shot->end - shot->start, range.end - range.start))
      shots.push_back({{film.id, static_cast<int>(shot - film.shots.begin())}, overlap});
  }
}

}  // namespace cineloom::cinebench
