#pragma once

#include <optional>
#include <string>

#include "schema/unit.pb.h"

namespace cineloom {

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

  // The id of the unit's film or instruction.
  virtual std::string IdOf(const Unit& /*unit*/) const { return ""; }

  // Changes when that item is replaced by another of the same id.
  virtual double StampOf(const Unit& /*unit*/) const { return 0; }

  // Logs a line beside whatever shows the progress.
  virtual void Say(const std::string& /*line*/) {}
};

}  // namespace cineloom
