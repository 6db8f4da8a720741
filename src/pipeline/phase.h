#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/progress.h"
#include "cluster/scheduler.h"
#include "cluster/unit_threads.h"
#include "pipeline/report.h"

namespace cineloom {

// What scheduling films and scheduling instructions share: progress, and the report.
class Phase : public Scheduler {
 public:
  void Advance(const Unit& unit, double gained) final;
  void Finish(const Unit& unit, const Outcome& outcome) final;
  void Tick() final;
  std::string IdOf(const Unit& unit) const final { return report_.items[unit.item()].id; }
  double StampOf(const Unit& unit) const final { return work_[unit.item()].weight; }
  void Say(const std::string& line) final { progress_.Say(line); }

  PhaseReport Report() const;

  // While it runs.
  JobReport::Underway Snapshot() const;

 protected:
  // `weights` has each item's expected cost, in any unit. `noun` is for one item. The shares of an
  // item's units add up to `whole`.
  Phase(std::string_view noun, std::filesystem::path folder, std::vector<double> weights,
        double whole = 1);

  ItemReport& item(int index) { return report_.items[index]; }
  Costs& estimate() { return report_.estimate; }
  double WeightOf(int index) const { return work_[index].weight; }
  bool HasEnded(int index) const { return work_[index].ended; }

  // Leaves a part of the item's weight out of the estimate.
  void Skip(int index, double share);

  // Ends the item in the state that its report has.
  void End(int index);
  void Fail(int index, const std::string& cause);

 private:
  struct Work {
    double weight = 0;
    double done = 0;
    double skipped = 0;
    bool ended = false;
  };

  // The unit's part of its item's weight.
  virtual double ShareOf(const Unit& unit) const = 0;

  // Takes an outcome other than a failure, of an item that has not ended.
  virtual void Continue(const Unit& unit, const Outcome& outcome) = 0;

  // Called last for every unit that finishes, whatever became of its item.
  virtual void Release(const Unit& /*unit*/, const Outcome& /*outcome*/) {}

  std::string noun_;
  double whole_;
  std::vector<Work> work_;
  Progress progress_;
  PhaseReport report_;
  int ended_ = 0;
};

}  // namespace cineloom
