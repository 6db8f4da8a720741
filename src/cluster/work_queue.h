#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "cluster/awake_clock.h"
#include "cluster/crew.h"
#include "cluster/scheduler.h"
#include "cluster/unit_threads.h"

namespace cineloom {

class Trace;
class Treasury;
class World;

struct RunRules {
  // Where fault notes are kept; empty for nowhere, and then no unit may hang.
  std::filesystem::path notes;
  // Tries again what was set aside.
  bool retry_failed = false;
  // A unit hangs, and a rank is lost, if it gives no sign of life for so long; 0 is no limit.
  double timeout_seconds = 0;
  Trace* trace = nullptr;
  // Called about ten times a second, with the number of running units.
  std::function<void(int running)> tick;
};

// Rank 0's side of the queue: it hands units to whichever thread of whichever rank is free, its own
// included, and those of a rank that dies to another. The other ranks wait for work until this is
// destroyed.
class Coordinator {
 public:
  struct NodeOutcome {
    std::string host;
    Outcome outcome;
  };

  Coordinator(World& world, const RankSetup& setup);
  Coordinator(const Coordinator&) = delete;
  Coordinator& operator=(const Coordinator&) = delete;
  ~Coordinator();

  // Runs the scheduler's units until there are none. False if it was stopped: by a signal to any
  // rank, by the treasury, or by a breakdown. Only units that make no petition can do without a
  // treasury.
  bool Run(Scheduler& scheduler, Treasury* treasury = nullptr, const RunRules& rules = {});

  // Runs a unit once on each node but this one, and gives the outcomes of those that live.
  std::vector<NodeOutcome> RunOnOtherNodes(const std::function<Unit()>& make_unit,
                                           double timeout_seconds);

  int lost_ranks() const { return crew_.lost(); }

  // Of the ranks that have joined, which all have after RunOnOtherNodes.
  std::map<std::string, int> RanksByDevice() const { return crew_.RanksByDevice(); }

  // Whether a rank was given up that may still be there, and would never leave MPI.
  bool has_frozen_ranks() const { return has_frozen_ranks_; }

  // Why only new processes can go on; empty if these can.
  const std::string& breakdown() const { return breakdown_; }

 private:
  class Shift;

  void Tell(int rank, Envelope envelope);
  void TellAll(const Envelope& envelope);

  World& world_;
  std::function<bool()> signalled_;
  UnitThreads threads_;
  Crew crew_;
  AwakeClock clock_;
  int64_t next_ticket_ = 0;
  bool stopping_ = false;
  // MPI may still hold an all-reduce that will never end.
  bool team_broke_up_ = false;
  bool has_frozen_ranks_ = false;
  std::string breakdown_;
};

}  // namespace cineloom
