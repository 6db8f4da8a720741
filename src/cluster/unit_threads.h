#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "base/checkpoint.h"
#include "base/team.h"
#include "cluster/awake_clock.h"
#include "llm/client.h"
#include "schema/unit.pb.h"

namespace cineloom {

class World;

// Called from several threads. An exception fails only the unit's own item. It may outlive its
// owner, on a thread that hangs.
using UnitRunner =
    std::function<Outcome(const Unit&, const Checkpoint&, const Purse&, const Team&)>;

// Whether the unit mostly waits for a model server. Such an errand gets a thread of its own, so
// that the others go on computing.
inline bool IsErrand(const Unit& unit) {
  return unit.has_describe() || unit.has_narrate() || unit.has_judge() || unit.score().errand() ||
         (!unit.plan().reasoner().servers().empty() && !unit.plan().estimate());
}

struct RankSetup {
  int threads = 1;
  UnitRunner runner;
  // Whether this rank has been asked to stop the job.
  std::function<bool()> signalled;
  // What this rank may use; 0 if that is not known.
  int64_t memory_bytes = 0;
  // For people: what it computes on, or else why it lacks the device that was asked for.
  std::string device = "CPU";
  std::string device_fault{};  // NOLINT(readability-redundant-member-init): callers leave it out.
};

// The threads that run one rank's units. They never call MPI; this object's caller does it for
// them.
class UnitThreads {
 public:
  UnitThreads(World& world, const RankSetup& setup);
  UnitThreads(const UnitThreads&) = delete;
  UnitThreads& operator=(const UnitThreads&) = delete;
  ~UnitThreads();

  // Takes rank 0's word: a unit, a ruling, leave to sum, or a stop, after which every unit ends
  // soon with the outcome `stopped`.
  void Obey(Envelope order);

  // All that there is to tell rank 0 since the last call. If there is nothing, sleeps until there
  // is or `patience` has passed.
  std::deque<Envelope> Collect(std::chrono::microseconds patience);

  bool IsIdle() const { return running_ == 0; }

 private:
  struct Desk;

  void Start(Envelope assignment);
  void FinishSum();
  void GiveUpOnHung(double now);

  World& world_;
  int64_t memory_bytes_;
  // Shared with the threads, since one that hangs outlives this.
  std::shared_ptr<Desk> desk_;
  std::vector<std::thread> threads_;
  // By ticket.
  std::map<int64_t, std::thread> errands_;
  int running_ = 0;
  bool summing_ = false;
  AwakeClock clock_;
  double next_round_seconds_ = 0;
};

}  // namespace cineloom
