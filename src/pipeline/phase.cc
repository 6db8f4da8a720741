#include "pipeline/phase.h"

#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "cluster/unit_kinds.h"
#include "text/strings.h"

namespace cineloom {

using State = ItemReport::State;

Phase::Phase(std::string_view noun, std::filesystem::path folder, std::vector<double> weights,
             double whole)
    : noun_(noun), whole_(whole), progress_(std::accumulate(weights.begin(), weights.end(), 0.0)) {
  for (const double weight : weights) work_.push_back({weight});
  report_.folder = std::move(folder);
  report_.items.resize(weights.size());
}

void Phase::Advance(const Unit& unit, double gained) {
  Work& work = work_[unit.item()];
  if (work.ended) return;
  const double amount = work.weight * ShareOf(unit) * gained / whole_;
  work.done += amount;
  progress_.Add(amount);
}

void Phase::Finish(const Unit& unit, const Outcome& outcome) {
  ++report_.units_run[std::string(StageOf(unit))];
  if (outcome.has_failure() && !HasEnded(unit.item())) Fail(unit.item(), outcome.failure());
  if (!HasEnded(unit.item())) Continue(unit, outcome);
  Release(unit, outcome);
}

void Phase::Tick() {
  progress_.Show(fmt::format("{} of {} done", ended_, Counted(std::ssize(work_), noun_)));
}

PhaseReport Phase::Report() const {
  PhaseReport report = report_;
  report.seconds = progress_.ElapsedSeconds();
  return report;
}

JobReport::Underway Phase::Snapshot() const {
  return {noun_, Report(), progress_.ShareDone(), progress_.SecondsLeft()};
}

void Phase::Skip(int index, double share) {
  Work& work = work_[index];
  work.skipped += work.weight * share / whole_;
  progress_.Drop(work.weight * share / whole_);
}

void Phase::End(int index) {
  Work& work = work_[index];
  const ItemReport& report = item(index);
  work.ended = true;
  ++ended_;
  // An item that needed no real work says nothing of the pace.
  if (report.state != State::kMade) progress_.Add(-std::exchange(work.done, 0));
  progress_.Drop(work.weight - work.skipped - work.done);

  if (report.state == State::kMade) progress_.Say(fmt::format("{}: {}", report.id, report.detail));
  for (const std::string& cause : report.failures)
    progress_.Say(fmt::format("{}: error: {}", report.id, cause));
  if (report.state == State::kKept) return;
  for (const std::string& warning : report.warnings)
    progress_.Say(fmt::format("{}: warning: {}", report.id, warning));
}

void Phase::Fail(int index, const std::string& cause) {
  item(index).state = State::kFailed;
  item(index).failures.push_back(cause);
  End(index);
}

}  // namespace cineloom
