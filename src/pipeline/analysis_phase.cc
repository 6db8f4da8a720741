#include "pipeline/analysis_phase.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "archive/archive.h"
#include "base/time.h"
#include "pipeline/job_spec.h"
#include "schema/stages.h"
#include "text/strings.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

// Of a film's cost. Probe and link have half of the rest each.
constexpr double kWatchShare = 0.98;

// Before any film is opened, its size is the best guess at its cost.
std::vector<double> SizesOf(const std::vector<FoundFilm>& films) {
  std::vector<double> sizes;
  for (const FoundFilm& film : films) {
    std::error_code error;
    const uintmax_t size = fs::file_size(film.entry.path(), error);
    sizes.push_back(error ? 0 : static_cast<double>(size));
  }
  return sizes;
}

void Record(const Archived& archived, ItemReport& item) {
  item.state = archived.kept() ? ItemReport::State::kKept : ItemReport::State::kMade;
  item.output = ArchivePath({}, item.id);
  item.detail = fmt::format("{}, {}, {}", FormatDuration(archived.seconds()),
                            Counted(archived.shots(), "shot"), Counted(archived.lines(), "line"));
  for (const Notice& notice : archived.notices()) {
    (notice.severity() == Notice::ERROR ? item.failures : item.warnings).push_back(notice.text());
  }
}

}  // namespace

AnalysisPhase::AnalysisPhase(const JobSpec& spec, std::vector<FoundFilm> films)
    : Phase("film", spec.archives, SizesOf(films)), spec_(spec), films_(std::move(films)) {
  for (int index = 0; index < std::ssize(films_); ++index) {
    item(index).id = films_[index].entry.id();
    if (!films_[index].problem.empty()) Fail(index, films_[index].problem);
  }
}

FilmUnit AnalysisPhase::UnitFor(int index, const std::string& fingerprint) const {
  FilmUnit unit;
  *unit.mutable_film() = films_[index].entry;
  unit.set_archives(fs::absolute(spec_.archives).native());
  unit.set_fingerprint(fingerprint);
  return unit;
}

std::optional<Unit> AnalysisPhase::Take() {
  std::erase_if(open_, [&](const auto& entry) { return HasEnded(entry.first); });
  Unit unit;
  for (auto& [index, film] : open_) {
    unit.set_item(index);
    if (!film.waiting.empty()) {
      *unit.mutable_watch() = UnitFor(index, film.fingerprint);
      *unit.mutable_watch()->mutable_range() = film.waiting.back();
      film.waiting.pop_back();
      return unit;
    }
    if (film.unwatched == 0 && !std::exchange(film.linking, true)) {
      *unit.mutable_link() = UnitFor(index, film.fingerprint);
      return unit;
    }
  }
  while (next_ < std::ssize(films_) && HasEnded(next_)) ++next_;
  if (next_ == std::ssize(films_)) return std::nullopt;
  unit.set_item(next_);
  *unit.mutable_probe() = UnitFor(next_++, "");
  return unit;
}

double AnalysisPhase::ShareOf(const Unit& unit) const {
  return unit.has_watch() ? kWatchShare * unit.watch().range().share() : (1 - kWatchShare) / 2;
}

void AnalysisPhase::Open(int index, const Probed& probed) {
  item(index).warnings.assign(probed.warnings().begin(), probed.warnings().end());
  OpenFilm& film = open_[index];
  film.fingerprint = probed.fingerprint();
  film.waiting.assign(probed.to_watch().begin(), probed.to_watch().end());
  film.unwatched = film.waiting.size();
  // With the cheap ranges last, the ranks finish together.
  std::ranges::sort(film.waiting, {}, &Range::share);
  double needed = 0;
  for (const Range& range : film.waiting) needed += range.share();
  Skip(index, kWatchShare * (1 - needed));
}

void AnalysisPhase::EndIfStagesAreDone(int index) {
  const bool links = spec_.stages.contains(kLinkStage);
  if (open_.at(index).unwatched == 0) {
    if (!links) End(index);
  } else if (!spec_.stages.contains(kWatchStage)) {
    links ? Fail(index, "it needs the stage watch, which this job leaves out") : End(index);
  }
}

void AnalysisPhase::Continue(const Unit& unit, const Outcome& outcome) {
  const int index = unit.item();
  if (outcome.has_archived()) {
    Record(outcome.archived(), item(index));
    End(index);
    return;
  }
  if (outcome.has_probed()) {
    Open(index, outcome.probed());
  } else {
    --open_.at(index).unwatched;
  }
  EndIfStagesAreDone(index);
}

}  // namespace cineloom
