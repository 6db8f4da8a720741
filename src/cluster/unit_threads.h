#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "base/checkpoint.h"
#include "schema/unit.pb.h"

namespace cineloom {

// Called from several threads. An exception fails only the unit's own item.
using UnitRunner = std::function<Outcome(const Unit&, const Checkpoint&)>;

// The threads that run one rank's units. They never call MPI.
class UnitThreads {
 public:
  UnitThreads(int count, UnitRunner runner);
  UnitThreads(const UnitThreads&) = delete;
  UnitThreads& operator=(const UnitThreads&) = delete;
  ~UnitThreads();

  // Takes an envelope with a unit and its ticket.
  void Start(Envelope assignment);

  // Makes every unit, running or yet to come, end soon with the outcome `stopped`.
  void Stop() { stopping_ = true; }

  // The outcomes and progress since the last call. If there are none, sleeps until there are or
  // `patience` has passed.
  std::deque<Envelope> Collect(std::chrono::microseconds patience);

 private:
  void Serve(const std::stop_token& quit);
  Outcome Run(const Envelope& assignment);
  void Report(Envelope news);

  UnitRunner runner_;
  std::atomic<bool> stopping_ = false;
  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::condition_variable has_news_;
  std::deque<Envelope> work_;
  std::deque<Envelope> news_;
  std::vector<std::jthread> threads_;
};

}  // namespace cineloom
