#include "pipeline/benchmark_phase.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "llm/config.h"
#include "net/retries.h"
#include "pipeline/job_spec.h"
#include "pipeline/output_folder.h"

namespace cineloom {

Outcome RunBenchmarkUnit(const BenchmarkUnit& unit, const Checkpoint& checkpoint,
                         const Purse& purse) {
  constexpr double kNapSeconds = 0.1;
  for (const double due = SteadySeconds() + unit.wait_seconds(); SteadySeconds() < due;) {
    checkpoint(0);
    Pause(std::min(kNapSeconds, due - SteadySeconds()));
  }
  Outcome outcome;
  Scored& scored = *outcome.mutable_scored();
  const Workbench bench{unit.item(),
                        unit.reasoner(),
                        unit.toolkit(),
                        RepliesFolder(unit.out()),
                        checkpoint,
                        purse,
                        unit.estimate() ? scored.mutable_estimate() : nullptr};
  scored.set_output(BenchmarkNamed(unit.benchmark()).run(unit.input(), bench));
  return outcome;
}

BenchmarkPhase::BenchmarkPhase(const JobSpec& spec, const std::vector<std::string>& ids)
    : Phase(BenchmarkNamed(spec.study.benchmark.name).noun, spec.edits,
            std::vector<double>(ids.size(), 1)),
      benchmark_(*spec.benchmark),
      open_(ids.size()),
      // Twice what may be in flight, so that a request is ready whenever a reply comes.
      free_errands_(2 * MostInFlight(spec.reasoner)) {
  common_.set_benchmark(spec.study.benchmark.name);
  common_.set_out(std::filesystem::absolute(spec.edits).native());
  common_.set_estimate(spec.estimate);
  *common_.mutable_toolkit() = spec.toolkit;
  if (!spec.reasoner.servers().empty()) *common_.mutable_reasoner() = spec.reasoner;
  for (int index = 0; index < std::ssize(ids); ++index) {
    item(index).id = ids[index];
    Deal(index, benchmark_.Begin(index), /*first=*/true);
  }
}

void BenchmarkPhase::Deal(int index, std::vector<BenchmarkWork> works, bool first) {
  if (common_.estimate()) std::erase_if(works, [](const auto& work) { return !work.asks; });
  const double share = first && !works.empty() ? 1.0 / static_cast<double>(works.size()) : 0;
  for (BenchmarkWork& work : works) {
    ++open_[index];
    const double due = SteadySeconds() + work.wait_seconds;
    (work.asks && !common_.estimate() ? errands_ : work_)
        .push_back({index, std::move(work), due, share});
  }
  if (open_[index] == 0) Conclude(index);
}

void BenchmarkPhase::Conclude(int index) {
  using State = ItemReport::State;
  ItemVerdict verdict;
  try {
    if (!common_.estimate()) verdict = benchmark_.End(index);
  } catch (const Error& error) {
    verdict.failures = {error.what()};
  }
  if (HasEnded(index)) return;
  ItemReport& report = item(index);
  if (!common_.estimate()) report.state = verdict.kept ? State::kKept : State::kMade;
  if (!verdict.failures.empty()) report.state = State::kFailed;
  report.detail = std::move(verdict.detail);
  report.warnings = std::move(verdict.warnings);
  report.failures = std::move(verdict.failures);
  End(index);
}

Unit BenchmarkPhase::Start(std::deque<Dealt>& queue) {
  Dealt dealt = std::move(queue.front());
  queue.pop_front();
  Unit unit;
  unit.set_item(dealt.item);
  BenchmarkUnit& score = *unit.mutable_score() = common_;
  score.set_item(item(dealt.item).id);
  score.set_input(dealt.work.input);
  score.set_errand(&queue == &errands_);
  // By the time that it leaves the queue, most of its wait is usually over.
  score.set_wait_seconds(std::max(0.0, dealt.due_seconds - SteadySeconds()));
  score.set_share(dealt.share);
  score.set_serial(next_serial_);
  running_[next_serial_++] = std::move(dealt.work);
  return unit;
}

std::optional<Unit> BenchmarkPhase::Take() {
  if (work_.empty()) return std::nullopt;
  return Start(work_);
}

std::optional<Unit> BenchmarkPhase::TakeErrand() {
  if (errands_.empty() || free_errands_ == 0) return std::nullopt;
  --free_errands_;
  return Start(errands_);
}

void BenchmarkPhase::Release(const Unit& unit, const Outcome& outcome) {
  const BenchmarkUnit& score = unit.score();
  const BenchmarkWork work = std::move(running_.at(score.serial()));
  running_.erase(score.serial());
  if (score.errand()) ++free_errands_;
  --open_[unit.item()];
  std::vector<BenchmarkWork> next;
  if (!score.estimate()) {
    next = benchmark_.Take(unit.item(), work, {outcome.scored().output(), outcome.failure()});
  } else if (outcome.scored().estimate().calls() > 0) {
    AddCosts({{score.item(), Cost(outcome.scored().estimate())}}, "", estimate());
  }
  Deal(unit.item(), std::move(next), /*first=*/false);
}

}  // namespace cineloom
