#include "pipeline/edit_phase.h"

#include <fmt/format.h>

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
}

EditUnit EditPhase::UnitFor(int index) const {
  EditUnit unit;
  *unit.mutable_instruction() = spec_.instructions[index];
  unit.set_archives(fs::absolute(spec_.archives).native());
  unit.set_folder(fs::absolute(spec_.edits / unit.instruction().id()).native());
  unit.set_replan(spec_.replan);
  unit.set_may_plan(spec_.stages.contains(kPlanStage));
  unit.set_will_render(spec_.stages.contains(kRenderStage));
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
  if (next_ == std::ssize(spec_.instructions)) return std::nullopt;
  unit.set_item(next_++);
  *unit.mutable_plan() = UnitFor(unit.item());
  return unit;
}

double EditPhase::ShareOf(const Unit& unit) const {
  const double planning = spec_.stages.contains(kRenderStage) ? 0.02 : 1;
  return unit.has_plan() ? planning : 1 - planning;
}

void EditPhase::Continue(const Unit& unit, const Outcome& outcome) {
  if (outcome.has_needs_render()) {
    to_render_.push_back(unit.item());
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
