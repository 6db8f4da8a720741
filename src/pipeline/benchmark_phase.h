#pragma once

#include <deque>
#include <map>

#include "bench/benchmark.h"
#include "pipeline/phase.h"

namespace cineloom {

struct JobSpec;

Outcome RunBenchmarkUnit(const BenchmarkUnit& unit, const Checkpoint& checkpoint,
                         const Purse& purse);

// Runs the work that the job's benchmark deals, in the order of dealing.
class BenchmarkPhase : public Phase {
 public:
  // `ids` are those that the benchmark's Prepare gave. The benchmark must outlive this.
  BenchmarkPhase(const JobSpec& spec, const std::vector<std::string>& ids);

  std::optional<Unit> Take() override;
  std::optional<Unit> TakeErrand() override;

 private:
  struct Dealt {
    int item = 0;
    BenchmarkWork work;
    double due_seconds = 0;
    // Of its item's progress, which only the first work makes.
    double share = 0;
  };

  double ShareOf(const Unit& unit) const override { return unit.score().share(); }
  // The benchmark hears of failures too, so Release takes every outcome.
  void Continue(const Unit& /*unit*/, const Outcome& /*outcome*/) override {}
  void Release(const Unit& unit, const Outcome& outcome) override;

  void Deal(int index, std::vector<BenchmarkWork> works, bool first);
  void Conclude(int index);
  Unit Start(std::deque<Dealt>& queue);

  Benchmark& benchmark_;
  BenchmarkUnit common_;
  std::deque<Dealt> work_;
  std::deque<Dealt> errands_;
  // By serial number.
  std::map<int64_t, BenchmarkWork> running_;
  int64_t next_serial_ = 0;
  // How much of each item's work is queued or running.
  std::vector<int> open_;
  int free_errands_ = 0;
};

}  // namespace cineloom
