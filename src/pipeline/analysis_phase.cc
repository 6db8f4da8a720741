#include "pipeline/analysis_phase.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "archive/archive.h"
#include "base/files.h"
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

// The cost of what follows the link, in those terms. It is a guess, for the progress bar alone.
double LaterShare(const JobSpec& spec) {
  if (spec.AsksModels() && !spec.estimate) return 1;
  return spec.toolkit.has_text_embedding() ? 0.03 : 0.001;
}

bool FollowsLink(const Unit& unit) {
  return IsErrand(unit) || unit.has_estimate() || unit.has_index();
}

// Before any film is opened, its size is the best guess at its cost.
std::vector<double> SizesOf(const std::vector<FoundFilm>& films, const fs::path& archives) {
  std::vector<double> sizes;
  for (const FoundFilm& film : films) {
    std::error_code error;
    const uintmax_t size = fs::file_size(
        film.archive_only ? ArchivePath(archives, film.entry.id()) : fs::path(film.entry.path()),
        error);
    sizes.push_back(error ? 0 : static_cast<double>(size));
  }
  return sizes;
}

void Record(const Archived& archived, const JobSpec& spec, ItemReport& item) {
  item.state = archived.kept() ? ItemReport::State::kKept : ItemReport::State::kMade;
  item.output = ArchivePath({}, item.id);
  item.detail = fmt::format("{}, {}, {}", FormatDuration(archived.seconds()),
                            Counted(archived.shots(), "shot"), Counted(archived.lines(), "line"));
  if (archived.people() > 0)
    item.detail += ", " + Counted(archived.people(), "character") + " seen";
  if (!archived.model().empty()) item.detail += ", told by " + archived.model();
  for (const Notice& notice : archived.notices()) {
    if (std::ranges::count(spec.notes, notice.text()) > 0)
      continue;  // Said once for the whole job.
    // What a model failed at is no fault of a job that asks none.
    const bool of_a_model = notice.stage() == kDescribeStage || notice.stage() == kNarrateStage;
    const bool asked = spec.AsksModels() && !spec.estimate && spec.stages.contains(notice.stage());
    const bool fails = notice.severity() == Notice::ERROR && (asked || !of_a_model);
    (fails ? item.failures : item.warnings).push_back(notice.text());
  }
}

}  // namespace

AnalysisPhase::AnalysisPhase(const JobSpec& spec, std::vector<FoundFilm> films)
    : Phase("film", spec.archives, SizesOf(films, spec.archives), 1 + LaterShare(spec)),
      spec_(spec),
      films_(std::move(films)),
      order_(films_.size()),
      places_(films_.size()),
      archive_work_(spec) {
  std::iota(order_.begin(), order_.end(), 0);
  // Size stands in where the length is not known.
  std::ranges::stable_sort(order_, std::greater(), [&](int index) {
    return std::pair(films_[index].seconds, WeightOf(index));
  });
  for (int place = 0; place < std::ssize(order_); ++place) places_[order_[place]] = place;
  for (int index = 0; index < std::ssize(films_); ++index) {
    const FoundFilm& film = films_[index];
    item(index).id = film.entry.id();
    if (!film.problem.empty()) {
      Fail(index, film.problem);
    } else if (film.archive_only && !FileExists(ArchivePath(spec.archives, film.entry.id()))) {
      Fail(index, "it has no archive yet, and this job leaves out the stages that make one");
    } else if (film.archive_only) {
      Skip(index, 1);
      archive_work_.Begin(index, film.entry.id(), std::nullopt);
    }
  }
}

FilmUnit AnalysisPhase::UnitFor(int index) const {
  FilmUnit unit;
  *unit.mutable_film() = films_[index].entry;
  unit.set_archives(fs::absolute(spec_.archives).native());
  *unit.mutable_toolkit() = spec_.toolkit;
  for (const fs::path& folder : spec_.subtitles) unit.add_subtitles(folder.native());
  return unit;
}

Unit AnalysisPhase::TakeStep(int index) {
  OpenFilm& film = open_.at(index);
  const Step step = std::move(film.waiting.back());
  film.waiting.pop_back();
  if (film.waiting.empty()) ready_.erase(places_[index]);

  FilmUnit part = UnitFor(index);
  part.set_fingerprint(film.fingerprint);
  part.mutable_senses()->Assign(film.senses.begin(), film.senses.end());
  if (step.range) *part.mutable_range() = *step.range;
  Unit unit;
  unit.set_item(index);
  if (step.stage == kWatchStage) {
    *unit.mutable_watch() = std::move(part);
  } else if (step.stage == kListenStage) {
    *unit.mutable_listen() = std::move(part);
  } else {
    *unit.mutable_link() = std::move(part);
  }
  return unit;
}

std::optional<Unit> AnalysisPhase::Take() {
  if (std::optional<Unit> unit = archive_work_.Take()) return unit;
  if (!ready_.empty()) return TakeStep(order_[*ready_.begin()]);
  while (next_place_ < std::ssize(order_)) {
    const int index = order_[next_place_++];
    if (HasEnded(index) || films_[index].archive_only) continue;
    Unit unit;
    unit.set_item(index);
    *unit.mutable_probe() = UnitFor(index);
    return unit;
  }
  return std::nullopt;
}

std::optional<Unit> AnalysisPhase::TakeErrand() {
  std::optional<Unit> errand = archive_work_.TakeErrand();
  for (; errand && archive_work_.IsInVain(*errand); errand = archive_work_.TakeErrand()) {
    Fail(errand->item(), "the model was not asked, as it has failed on the films before this one");
    Release(*errand, Outcome());
  }
  return errand;
}

double AnalysisPhase::ShareOf(const Unit& unit) const {
  if (FollowsLink(unit)) return archive_work_.ShareOf(unit) * LaterShare(spec_);
  const FilmUnit& film = unit.has_watch() ? unit.watch() : unit.listen();
  return film.has_range() ? film.range().share() : (1 - kRangesShare) / 3;
}

void AnalysisPhase::Open(int index, const Probed& probed) {
  std::ranges::copy(probed.warnings(), std::back_inserter(item(index).warnings));
  OpenFilm& film = open_[index] = {};
  film.fingerprint = probed.fingerprint();
  film.senses.assign(probed.senses().begin(), probed.senses().end());

  double needed = 0;
  const auto add = [&](std::string_view stage, const Range* range, double share) {
    if (!spec_.stages.contains(stage)) {
      film.left_out = stage;
      return;
    }
    Step& step = film.waiting.emplace_back(stage, std::nullopt);
    if (range == nullptr) return;
    step.range.emplace(*range).set_share(range->share() * share);
    needed += range->share() * share;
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
  std::ranges::stable_sort(film.waiting, {},
                           [](const Step& step) { return step.range ? step.range->share() : 1; });
  if (!film.waiting.empty()) ready_.insert(places_[index]);
  if (!finds_speech) Skip(index, kRangesShare - needed);
}

void AnalysisPhase::LinkOrEnd(int index) {
  OpenFilm& film = open_.at(index);
  if (!spec_.stages.contains(kLinkStage)) {
    End(index);
  } else if (film.left_out.empty()) {
    film.waiting.emplace_back(kLinkStage, std::nullopt);
    ready_.insert(places_[index]);
  } else {
    Fail(index, fmt::format("it needs the stage {}, which this job leaves out", film.left_out));
  }
}

void AnalysisPhase::Conclude(int index) {
  if (const std::optional<Archived> archived = archive_work_.Close(index)) {
    Record(*archived, spec_, item(index));
  }
  End(index);
}

void AnalysisPhase::Release(const Unit& unit, const Outcome& outcome) {
  if (IsErrand(unit)) archive_work_.Release(unit, outcome);
  if (!HasEnded(unit.item())) return;
  archive_work_.Close(unit.item());
  open_.erase(unit.item());
  ready_.erase(places_[unit.item()]);
}

void AnalysisPhase::Continue(const Unit& unit, const Outcome& outcome) {
  const int index = unit.item();
  if (FollowsLink(unit)) {
    if (outcome.has_estimated()) estimate().emplace(item(index).id, outcome.estimated());
    if (!archive_work_.Continue(unit, outcome)) Conclude(index);
    return;
  }
  if (outcome.has_archived()) {
    if (unit.has_probe()) Skip(index, kRangesShare);
    open_.erase(index);
    if (!archive_work_.Begin(index, item(index).id, outcome.archived())) Conclude(index);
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
