#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cluster/fault_notes.h"
#include "cluster/task.h"

namespace cineloom {

class Crew;

// Decides what becomes of units that hung, or whose process died. A suspect runs alone in its
// process while the rest of its item waits, and only a fault there sets the item aside.
class Retrials {
 public:
  // `crew` must outlive this.
  Retrials(FaultNotes notes, Crew& crew) : notes_(std::move(notes)), crew_(crew) {}

  const FaultNotes& notes() const { return notes_; }

  // Why its item is set aside; empty if it is not.
  std::string Verdict(const Task& task) const;

  // Gives the task back if it may run like any other. Otherwise it comes out of TakeTrial or
  // TakeReturned.
  std::optional<Task> Screen(Task task);

  // A suspect, with the idle rank that is kept for it.
  std::optional<std::pair<int, Task>> TakeTrial();

  // A task that is to be screened again.
  std::optional<Task> TakeReturned();
  void Return(Task task);

  // How a task's run on `rank` ended. `finished` is false if it was stopped.
  void Ended(const Task& task, int rank, bool finished);
  void Hung(Task task, int rank);
  void Died(Task task, int rank);

  // Call it before the crew loses the rank.
  void Lose(int rank);

 private:
  FaultNotes notes_;
  Crew& crew_;
  std::deque<Task> suspects_;
  // By the rank that finishes its other work first.
  std::map<int, Task> placed_;
  // By item, for each that is on trial.
  std::map<int, std::vector<Task>> held_;
  std::deque<Task> returned_;
};

}  // namespace cineloom
