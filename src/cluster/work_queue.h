#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>

#include "cluster/unit_threads.h"

namespace cineloom {

class Treasury;
class World;

// Decides which units there are, and in what order. It lives on rank 0's main thread.
class Scheduler {
 public:
  virtual ~Scheduler() = default;

  // Nothing if every unit that is left waits for a running one.
  virtual std::optional<Unit> Take() = 0;

  // The same for errands, which need no free thread; so the scheduler limits how many run.
  virtual std::optional<Unit> TakeErrand() { return std::nullopt; }

  // `gained` is the share of the unit that was done since the last call, and adds up to 1.
  virtual void Advance(const Unit& unit, double gained) = 0;

  // Not called for a unit that was stopped.
  virtual void Finish(const Unit& unit, const Outcome& outcome) = 0;

  // Called about ten times a second, or more.
  virtual void Tick() = 0;
};

struct RankSetup {
  int threads = 1;
  UnitRunner runner;
  // Whether this rank has been asked to stop the job.
  std::function<bool()> signalled;
};

// Rank 0's side of the queue: it hands units to whichever thread of whichever rank is free, its own
// included. The other ranks wait for work until this is destroyed.
class Coordinator {
 public:
  Coordinator(World& world, const RankSetup& setup);
  Coordinator(const Coordinator&) = delete;
  Coordinator& operator=(const Coordinator&) = delete;
  ~Coordinator();

  // Runs the scheduler's units until there are none. False if a signal to any rank stopped it,
  // or the treasury did. Only units that make no petition can do without one.
  bool Run(Scheduler& scheduler, Treasury* treasury = nullptr);

 private:
  struct Running {
    Unit unit;
    double share_done = 0;
  };

  void Handle(int from, const Envelope& envelope, Scheduler& scheduler);
  void HandOut(Scheduler& scheduler);
  void Assign(Unit unit, int rank);
  void PassOnRulings();
  void Stop();
  void TellOthers(const Envelope& envelope);

  World& world_;
  std::function<bool()> signalled_;
  UnitThreads threads_;
  // The rank of each free thread.
  std::deque<int> free_;
  std::map<int64_t, Running> running_;
  int64_t next_ticket_ = 0;
  // Errands go round the ranks.
  int errand_rank_ = 0;
  // Only while Run runs.
  Treasury* treasury_ = nullptr;
  int open_petitions_ = 0;
  bool stopping_ = false;
};

// The side of every other rank. Returns when rank 0 has no more work.
void ServeCoordinator(World& world, const RankSetup& setup);

}  // namespace cineloom
