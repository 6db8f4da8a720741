#pragma once

#include <optional>
#include <string>
#include <vector>

#include "refinecut/task.h"

namespace cineloom::refinecut {

inline constexpr int kMostSteps = 3;
// How far from the task's target the term duration_pass lets a timeline be.
inline constexpr double kTargetSlackSeconds = 2;

// One task's closed loop. It keeps the timeline, which changes only by a patch that passes every
// gate, and the ledger, which it recomputes after each.
class Loop {
 public:
  explicit Loop(const Task& task);

  bool IsOver() const;

  // Each spends a step.
  void Offer(const nlohmann::ordered_json& patch);
  void RejectUnparsed(const std::string& cause);

  const nlohmann::ordered_json& timeline() const { return *timeline_; }
  const Ledger& ledger() const { return ledger_; }

  nlohmann::ordered_json Steps() const;

  // The terms of VES, both of its sums, and converged_at_3.
  nlohmann::ordered_json Terms() const;

 private:
  struct Step {
    SharedJson patch;
    // Which rejected the patch; empty if it was applied.
    std::string gate;
    std::string error;
    double csr = 0;
    std::vector<std::string> failing;
  };

  void Record(SharedJson patch, std::string gate, std::string error);
  double Csr() const;
  std::optional<double> Recall() const;

  const Task& task_;
  SharedJson timeline_;
  // Nothing while the timeline is not valid.
  std::optional<LedgerView> view_;
  Ledger ledger_;
  std::vector<Step> steps_;
  bool regressed_ = false;
};

}  // namespace cineloom::refinecut
