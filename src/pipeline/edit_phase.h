#pragma once

#include <deque>

#include "pipeline/phase.h"

namespace cineloom {

struct JobSpec;

// Takes each instruction through plan and render.
class EditPhase : public Phase {
 public:
  // `spec` must outlive this.
  explicit EditPhase(const JobSpec& spec);

  std::optional<Unit> Take() override;
  std::optional<Unit> TakeErrand() override;

 private:
  double ShareOf(const Unit& unit) const override;
  void Continue(const Unit& unit, const Outcome& outcome) override;
  void Release(const Unit& unit, const Outcome& outcome) override;
  EditUnit UnitFor(int index) const;
  std::optional<Unit> NextPlan();

  const JobSpec& spec_;
  // How many more plans may wait for a server; empty if none is asked.
  std::optional<int> free_errands_;
  int next_ = 0;
  std::deque<int> to_render_;
};

}  // namespace cineloom
