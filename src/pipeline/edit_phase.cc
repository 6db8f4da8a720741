#include "pipeline/edit_phase.h"

#include <fmt/format.h>

#include "llm/config.h"
#include "pipeline/edit_folder.h"
#include "pipeline/job_spec.h"
#include "schema/stages.h"
#include "text/strings.h"

namespace cineloom {

namespace fs = std::filesystem;

EditPhase::EditPhase(const JobSpec& spec)
    : Phase("edit", spec.edits, std::vector<double>(spec.instructions.size(), 1)), spec_(spec) {
  for (int index = 0; index < std::ssize(spec.instructions); ++index)
    item(index).id = spec.instructions[index].id();
  // Twice as many as the server takes, since each also searches between its questions.
  if (spec.AsksModelTo(kPlanStage) && !spec.estimate)
    free_errands_ = 2 * MostInFlight(OnlyAgents(spec.reasoner, {kPlanStage}));
}

EditUnit EditPhase::UnitFor(int index) const {
  EditUnit unit;
  *unit.mutable_instruction() = spec_.instructions[index];
  unit.set_archives(fs::absolute(spec_.archives).native());
  unit.set_folder(fs::absolute(spec_.edits / unit.instruction().id()).native());
  unit.set_replan(spec_.replan);
  unit.set_may_plan(spec_.stages.contains(kPlanStage));
  unit.set_will_render(spec_.stages.contains(kRenderStage));
  unit.mutable_editor()->insert(spec_.editor.begin(), spec_.editor.end());
  unit.set_preview(spec_.preview);
  for (const fs::path& folder : spec_.film_folders) unit.add_film_folders(folder.native());
  *unit.mutable_method() = spec_.method;
  *unit.mutable_toolkit() = spec_.toolkit;
  return unit;
}

std::optional<Unit> EditPhase::Take() {
  Unit unit;
  if (!to_render_.empty()) {
    unit.set_item(to_render_.front());
    to_render_.pop_front();
    *unit.mutable_render() = UnitFor(unit.item());
    return unit;
  }
  return free_errands_ ? std::nullopt : NextPlan();
}

std::optional<Unit> EditPhase::TakeErrand() {
  const int free = free_errands_.value_or(0);
  std::optional<Unit> unit = free > 0 ? NextPlan() : std::nullopt;
  if (unit) free_errands_ = free - 1;
  return unit;
}

std::optional<Unit> EditPhase::NextPlan() {
  if (next_ == std::ssize(spec_.instructions)) return std::nullopt;
  Unit unit;
  unit.set_item(next_++);
  EditUnit& plan = *unit.mutable_plan() = UnitFor(unit.item());
  if (spec_.AsksModelTo(kPlanStage))
    *plan.mutable_reasoner() = OnlyAgents(spec_.reasoner, {kPlanStage});
  plan.set_estimate(spec_.estimate);
  plan.set_repeat(spec_.repeat);
  return unit;
}

void EditPhase::Release(const Unit& unit, const Outcome& /*outcome*/) {
  if (free_errands_ && unit.has_plan()) ++*free_errands_;
}

double EditPhase::ShareOf(const Unit& unit) const {
  const double beside_rendering = free_errands_ ? 0.5 : 0.02;
  const double planning = spec_.stages.contains(kRenderStage) ? beside_rendering : 1;
  return unit.has_plan() ? planning : 1 - planning;
}

void EditPhase::Continue(const Unit& unit, const Outcome& outcome) {
  if (outcome.has_needs_render()) {
    to_render_.push_back(unit.item());
    return;
  }
  if (outcome.has_estimated()) {
    estimate().emplace(item(unit.item()).id, outcome.estimated());
    End(unit.item());
    return;
  }
  const Edited& edited = outcome.edited();
  ItemReport& report = item(unit.item());
  report.warnings.assign(edited.warnings().begin(), edited.warnings().end());
  if (edited.refusal().empty()) {
    const EditFolder folder(report.id);
    report.state = edited.kept() ? ItemReport::State::kKept : ItemReport::State::kMade;
    report.output = edited.rendered() ? folder.video() : folder.timeline();
    report.detail = fmt::format("{:.1f} s, {}", edited.seconds(), Counted(edited.clips(), "clip"));
  } else {
    report.state = ItemReport::State::kRefused;
    report.detail = edited.refusal();
  }
  End(unit.item());
}

}  // namespace cineloom
