#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "base/checkpoint.h"
#include "llm/client.h"
#include "schema/unit.pb.h"

namespace cineloom {

// Called from several threads. An exception fails only the unit's own item.
using UnitRunner = std::function<Outcome(const Unit&, const Checkpoint&, const Purse&)>;

// Whether the unit mostly waits for a model server. Such an errand gets a thread of its own, so
// that the others go on computing.
inline bool IsErrand(const Unit& unit) {
  return unit.has_describe() || unit.has_narrate() || unit.has_judge() || unit.score().errand() ||
         (!unit.plan().reasoner().servers().empty() && !unit.plan().estimate());
}

// The threads that run one rank's units. They never call MPI.
class UnitThreads {
 public:
  UnitThreads(int count, UnitRunner runner);
  UnitThreads(const UnitThreads&) = delete;
  UnitThreads& operator=(const UnitThreads&) = delete;
  ~UnitThreads();

  // Takes an envelope with a unit and its ticket.
  void Start(Envelope assignment);

  // Takes an envelope with the ruling on a petition that Collect gave.
  void Deliver(const Envelope& ruling);

  // Makes every unit, running or yet to come, end soon with the outcome `stopped`.
  void Stop() { stopping_ = true; }

  // The outcomes, progress and petitions since the last call. If there are none, sleeps until there
  // are or `patience` has passed.
  std::deque<Envelope> Collect(std::chrono::microseconds patience);

 private:
  void Serve(const std::stop_token& quit);
  void RunAndReport(Envelope assignment);
  Outcome Run(const Envelope& assignment);
  Ruling Plead(const Petition& petition);
  void Report(Envelope news);

  UnitRunner runner_;
  std::atomic<bool> stopping_ = false;
  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::condition_variable has_news_;
  std::deque<Envelope> work_;
  std::deque<Envelope> news_;
  // By ticket. Once this is being destroyed, no ruling will come.
  std::map<int64_t, std::promise<Ruling>> petitions_;
  int64_t next_petition_ = 0;
  bool abandoned_ = false;
  std::vector<std::jthread> threads_;
  // By ticket.
  std::map<int64_t, std::jthread> errands_;
};

}  // namespace cineloom
