#include "pipeline/archive_work.h"

#include <algorithm>

#include "archive/archive.h"
#include "llm/config.h"
#include "narrative/describe.h"
#include "pipeline/job_spec.h"
#include "schema/stages.h"
#include "search/index.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

bool Pays(const Unit& errand) { return errand.has_narrate() || errand.describe().has_shots(); }

}  // namespace

ArchiveWork::ArchiveWork(const JobSpec& spec)
    : spec_(spec), most_in_flight_(MostInFlight(spec.reasoner)) {}

StoryUnit ArchiveWork::StoryUnitFor(int item) const {
  StoryUnit unit;
  unit.set_film_id(open_.at(item).id);
  unit.set_archives(fs::absolute(spec_.archives).native());
  *unit.mutable_reasoner() = spec_.reasoner;
  unit.set_describes(spec_.AsksModelTo(kDescribeStage));
  unit.set_narrates(spec_.AsksModelTo(kNarrateStage));
  return unit;
}

bool ArchiveWork::Begin(int item, const std::string& film_id,
                        const std::optional<Archived>& linked) {
  open_[item] = {film_id, linked};
  if (linked && !spec_.AsksModels()) return Index(item);
  waiting_errands_.emplace(item, Errand());
  return true;
}

bool ArchiveWork::Index(int item) {
  const std::string& id = open_.at(item).id;
  if (spec_.estimate || !spec_.stages.contains(kIndexStage) ||
      IsIndexCurrent(ArchivePath(spec_.archives, id), spec_.toolkit)) {
    return false;
  }
  Unit& unit = waiting_.emplace_back();
  unit.set_item(item);
  unit.mutable_index()->mutable_film()->set_id(id);
  unit.mutable_index()->set_archives(fs::absolute(spec_.archives).native());
  *unit.mutable_index()->mutable_toolkit() = spec_.toolkit;
  return true;
}

bool ArchiveWork::Continue(const Unit& unit, const Outcome& outcome) {
  const int item = unit.item();
  OpenFilm& film = open_.at(item);
  if (unit.has_index() || unit.has_estimate()) return false;
  if (outcome.has_archived()) {
    const bool kept = outcome.archived().kept() && (!film.archived || film.archived->kept());
    film.archived.emplace(outcome.archived()).set_kept(kept);
    return Index(item);
  }
  if (outcome.has_untold() && spec_.estimate) {
    Unit& estimate = waiting_.emplace_back();
    estimate.set_item(item);
    *estimate.mutable_estimate() = StoryUnitFor(item);
    return true;
  }
  if (outcome.has_untold()) {
    film.ranges = film.undescribed = outcome.untold().to_describe_size();
    for (const ShotRange& shots : outcome.untold().to_describe())
      waiting_errands_.emplace(item, Errand{false, shots});
  } else {
    --film.undescribed;
  }
  if (film.undescribed == 0) waiting_errands_.emplace(item, Errand{true, {}});
  return true;
}

std::optional<Archived> ArchiveWork::Close(int item) {
  waiting_errands_.erase(item);
  auto film = open_.extract(item);
  return film ? std::move(film.mapped().archived) : std::nullopt;
}

std::optional<Unit> ArchiveWork::Take() {
  if (waiting_.empty()) return std::nullopt;
  Unit unit = std::move(waiting_.front());
  waiting_.pop_front();
  return unit;
}

std::optional<Unit> ArchiveWork::TakeErrand() {
  // Enough to keep the servers busy if each errand has one question open. More would only wait.
  if (waiting_errands_.empty() || errands_ > most_in_flight_ + 1) return std::nullopt;
  if (!has_described_ && shots_out_ >= kShotsToAQuestion * most_in_flight_) return std::nullopt;
  const auto next = waiting_errands_.extract(waiting_errands_.begin());
  const Errand& errand = next.mapped();
  Unit unit;
  unit.set_item(next.key());
  StoryUnit& story = *(errand.narrates ? unit.mutable_narrate() : unit.mutable_describe());
  story = StoryUnitFor(next.key());
  if (errand.shots) *story.mutable_shots() = *errand.shots;
  ++errands_;
  shots_out_ += story.shots().count();
  return unit;
}

void ArchiveWork::Release(const Unit& errand, const Outcome& outcome) {
  --errands_;
  shots_out_ -= errand.describe().shots().count();
  has_described_ = has_described_ || outcome.range_done();
  has_told_ = has_told_ || (errand.has_narrate() && outcome.has_archived());
  if (Pays(errand) && outcome.has_failure()) failed_.insert(errand.item());
}

bool ArchiveWork::IsInVain(const Unit& errand) const {
  constexpr size_t kHopelessFilms = 3;
  return Pays(errand) && !has_told_ && failed_.size() >= kHopelessFilms && !spec_.Replays();
}

double ArchiveWork::ShareOf(const Unit& unit) const {
  constexpr double kDescribing = 0.8;
  if (unit.describe().has_shots()) return kDescribing / open_.at(unit.item()).ranges;
  if (unit.has_index()) return spec_.AsksModels() ? 0.02 : 1;
  return unit.has_describe() ? 0 : 0.98 - kDescribing;
}

}  // namespace cineloom
