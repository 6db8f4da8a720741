#include "pipeline/analysis_phase.h"

#include <fmt/format.h>

#include <algorithm>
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
      archive_work_(spec) {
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

std::optional<Unit> AnalysisPhase::Take() {
  if (std::optional<Unit> unit = archive_work_.Take()) return unit;
  std::erase_if(open_, [&](const auto& entry) { return HasEnded(entry.first); });
  for (auto& [index, film] : open_) {
    if (film.waiting.empty()) continue;
    Unit unit = std::move(film.waiting.back());
    film.waiting.pop_back();
    unit.set_item(index);
    return unit;
  }
  while (next_ < std::ssize(films_) && (HasEnded(next_) || films_[next_].archive_only)) ++next_;
  if (next_ == std::ssize(films_)) return std::nullopt;
  Unit unit;
  unit.set_item(next_);
  *unit.mutable_probe() = UnitFor(next_++);
  return unit;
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

void AnalysisPhase::Conclude(int index) {
  if (const std::optional<Archived> archived = archive_work_.Close(index)) {
    Record(*archived, spec_, item(index));
  }
  End(index);
}

void AnalysisPhase::Release(const Unit& unit, const Outcome& outcome) {
  if (IsErrand(unit)) archive_work_.Release(unit, outcome);
  if (HasEnded(unit.item())) archive_work_.Close(unit.item());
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
