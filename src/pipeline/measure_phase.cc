#include "pipeline/measure_phase.h"

#include "archive/archive.h"
#include "base/files.h"
#include "media/film_header.h"
#include "pipeline/job_spec.h"

namespace cineloom {

Outcome RunMeasure(const FilmUnit& unit) {
  Outcome outcome;
  outcome.set_seconds(ReadFilmHeader(unit.film().path()).seconds);
  return outcome;
}

MeasurePhase::MeasurePhase(const JobSpec& spec, std::vector<FoundFilm>& films)
    : Phase("header", spec.archives, std::vector<double>(films.size(), 1)),
      spec_(spec),
      films_(films) {}

std::optional<Unit> MeasurePhase::Take() {
  while (next_ < std::ssize(films_)) {
    const int index = next_++;
    const FoundFilm& film = films_[index];
    item(index).id = film.entry.id();
    if (film.archive_only || !film.problem.empty() ||
        FileExists(ArchivePath(spec_.archives, film.entry.id()))) {
      End(index);
      continue;
    }
    Unit unit;
    unit.set_item(index);
    FilmUnit& measure = *unit.mutable_measure();
    *measure.mutable_film() = film.entry;
    // Stands in for the fingerprint, so that a film which was set aside can be replaced.
    std::error_code ignored;
    measure.set_fingerprint(std::to_string(std::filesystem::file_size(film.entry.path(), ignored)));
    return unit;
  }
  return std::nullopt;
}

void MeasurePhase::Continue(const Unit& unit, const Outcome& outcome) {
  films_[unit.item()].seconds = outcome.seconds();
  End(unit.item());
}

void MeasurePhase::Release(const Unit& unit, const Outcome& outcome) {
  if (outcome.has_failure()) films_[unit.item()].problem = outcome.failure();
}

}  // namespace cineloom
