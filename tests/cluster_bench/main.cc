// For bench/cluster.py.
//   cluster_bench queue UNITS FOLDER    under mpirun: prints the empty units handed out a second
//   cluster_bench simulate FILMS RANKS HANDING PROBE FIND_SPEECH HEAR HEARING_RANGES LINK WATCH...

#include <fmt/format.h>

#include <chrono>
#include <exception>
#include <string>
#include <vector>

#include "cluster/trace.h"
#include "cluster/work_queue.h"
#include "cluster/worker_rank.h"
#include "cluster/world.h"
#include "cluster_bench/simulation.h"

namespace cineloom {
namespace {

struct EmptyUnits : Scheduler {
  explicit EmptyUnits(int count) : left(count) {}

  std::optional<Unit> Take() override {
    if (left == 0) return std::nullopt;
    Unit unit;
    unit.set_item(--left);
    return unit;
  }
  void Advance(const Unit& /*unit*/, double /*gained*/) override {}
  void Finish(const Unit& /*unit*/, const Outcome& /*outcome*/) override { ++finished; }
  void Tick() override {}

  int left;
  int finished = 0;
};

// With fault notes, time limits and the trace, as in a job. Rank 0 has no thread of its own here,
// so every unit travels by MPI.
void TimeQueue(int count, const std::filesystem::path& folder) {
  const std::unique_ptr<World> world = JoinWorld(FindPlacement());
  const RankSetup setup{
      world->rank() == 0 ? 0 : 1,
      [](const Unit&, const Checkpoint&, const Purse&, const Team&) { return Outcome(); },
      [] { return false; }, MemoryShare(FindPlacement())};
  if (world->rank() != 0) {
    ServeCoordinator(*world, setup);
  } else {
    Coordinator coordinator(*world, setup);
    coordinator.RunOnOtherNodes([] { return Unit(); }, 60);  // Waits for all to join.
    Trace trace;
    trace.AddFile(folder / "trace.json", /*resume=*/false);
    EmptyUnits units(count);
    const auto start = std::chrono::steady_clock::now();
    coordinator.Run(units, nullptr, {folder, false, 1800, &trace, {}});
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    fmt::print("{}\n", units.finished / took.count());
  }
  world->Leave(0);
}

void PrintSimulation(const std::vector<std::string>& words) {
  const auto number = [&](size_t index) { return std::stod(words.at(index)); };
  UnitCosts costs{number(4), number(5), number(6), number(7), number(8), {}};
  for (size_t index = 9; index < words.size(); ++index) costs.watch.push_back(number(index));
  const Simulated result =
      Simulate(std::stoi(words.at(1)), std::stoi(words.at(2)), costs, number(3));
  fmt::print("{} {} {} {}\n", result.film_hours, result.units, result.hours, result.busy_share);
}

}  // namespace
}  // namespace cineloom

int main(int count, char** given) try {
  const std::vector<std::string> words(given + 1, given + count);
  if (words.at(0) == "queue") {
    cineloom::TimeQueue(std::stoi(words.at(1)), words.at(2));
  } else {
    cineloom::PrintSimulation(words);
  }
  return 0;
} catch (const std::exception& error) {
  (void)std::fputs(error.what(), stderr);
  return 1;
}
