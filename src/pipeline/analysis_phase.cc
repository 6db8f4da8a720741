#include "pipeline/analysis_phase.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "archive/archive.h"
#include "base/time.h"
#include "pipeline/job_spec.h"
#include "pipeline/senses.h"
#include "schema/stages.h"
#include "text/strings.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

// Of a film's cost: the share of its ranges, and of those that are heard if there are any. The
// units of a whole film share the rest.
constexpr double kRangesShare = 0.97;
constexpr double kHearingShare = 0.15;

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

// `notes` have been said once for the whole job.
void Record(const Archived& archived, const std::vector<std::string>& notes, ItemReport& item) {
  item.state = archived.kept() ? ItemReport::State::kKept : ItemReport::State::kMade;
  item.output = ArchivePath({}, item.id);
  item.detail = fmt::format("{}, {}, {}", FormatDuration(archived.seconds()),
                            Counted(archived.shots(), "shot"), Counted(archived.lines(), "line"));
  if (archived.people() > 0)
    item.detail += ", " + Counted(archived.people(), "character") + " seen";
  for (const Notice& notice : archived.notices()) {
    if (std::ranges::count(notes, notice.text()) > 0) continue;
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

FilmUnit AnalysisPhase::UnitFor(int index) const {
  FilmUnit unit;
  *unit.mutable_film() = films_[index].entry;
  unit.set_archives(fs::absolute(spec_.archives).native());
  *unit.mutable_toolkit() = spec_.toolkit;
  return unit;
}

std::optional<Unit> AnalysisPhase::Take() {
  std::erase_if(open_, [&](const auto& entry) { return HasEnded(entry.first); });
  for (auto& [index, film] : open_) {
    if (film.waiting.empty()) continue;
    Unit unit = std::move(film.waiting.back());
    film.waiting.pop_back();
    unit.set_item(index);
    return unit;
  }
  while (next_ < std::ssize(films_) && HasEnded(next_)) ++next_;
  if (next_ == std::ssize(films_)) return std::nullopt;
  Unit unit;
  unit.set_item(next_);
  *unit.mutable_probe() = UnitFor(next_++);
  return unit;
}

double AnalysisPhase::ShareOf(const Unit& unit) const {
  const FilmUnit& film = unit.has_watch() ? unit.watch() : unit.listen();
  return film.has_range() ? film.range().share() : (1 - kRangesShare) / 3;
}

void AnalysisPhase::Open(int index, const Probed& probed) {
  std::ranges::copy(probed.warnings(), std::back_inserter(item(index).warnings));
  OpenFilm& film = open_[index] = {};
  FilmUnit& whole = *film.link.mutable_link() = UnitFor(index);
  whole.set_fingerprint(probed.fingerprint());
  *whole.mutable_senses() = probed.senses();

  double needed = 0;
  const auto add = [&](std::string_view stage, const Range* range, double share) {
    if (!spec_.stages.contains(stage)) {
      film.left_out = stage;
      return;
    }
    Unit& unit = film.waiting.emplace_back();
    FilmUnit& part = *(stage == kWatchStage ? unit.mutable_watch() : unit.mutable_listen()) = whole;
    if (range == nullptr) return;
    *part.mutable_range() = *range;
    part.mutable_range()->set_share(range->share() * share);
    needed += part.range().share();
  };
  const double hearing = probed.to_hear().empty() ? 0 : kHearingShare;
  const bool finds_speech =
      probed.needs_speech() && std::ranges::count(probed.senses(), kSpeechSense) > 0;
  // Otherwise only the ambience is missing, which the link can do without.
  if (finds_speech || (probed.needs_speech() && spec_.stages.contains(kListenStage)))
    add(kListenStage, nullptr, 0);
  for (const Range& range : probed.to_hear()) add(kListenStage, &range, hearing);
  for (const Range& range : probed.to_watch()) add(kWatchStage, &range, kRangesShare - hearing);
  film.unfinished = film.waiting.size();
  // With the cheap ranges last, the ranks finish together.
  std::ranges::stable_sort(film.waiting, {}, [&](const Unit& unit) { return ShareOf(unit); });
  if (!finds_speech) Skip(index, kRangesShare - needed);
}

void AnalysisPhase::LinkOrEnd(int index) {
  OpenFilm& film = open_.at(index);
  if (!spec_.stages.contains(kLinkStage)) {
    End(index);
  } else if (film.left_out.empty()) {
    film.waiting.push_back(film.link);
  } else {
    Fail(index, fmt::format("it needs the stage {}, which this job leaves out", film.left_out));
  }
}

void AnalysisPhase::Continue(const Unit& unit, const Outcome& outcome) {
  const int index = unit.item();
  if (outcome.has_archived()) {
    Record(outcome.archived(), spec_.notes, item(index));
    End(index);
    return;
  }
  if (outcome.has_probed()) {
    Open(index, outcome.probed());
  } else {
    --open_.at(index).unfinished;
  }
  if (open_.at(index).unfinished == 0) LinkOrEnd(index);
}

}  // namespace cineloom
