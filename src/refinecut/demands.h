#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "refinecut/task.h"

// Ledger entries, merged into what the solver and the proofs work on.

namespace cineloom::refinecut {

inline constexpr double kEndless = std::numeric_limits<double>::infinity();

struct Range {
  bool IsEmpty() const { return low > high + kLedgerEpsilon; }
  Range Within(Range other) const { return {std::max(low, other.low), std::min(high, other.high)}; }
  double Nearest(double value) const { return std::max(low, std::min(value, high)); }

  double low = 0;
  double high = kEndless;
};

// One of these clips must appear.
struct Want {
  std::string name;
  bool is_tag = false;
  // None of them is excluded.
  std::vector<int> clips;
};

struct Demands {
  // The lengths that a timeline of so many segments may have.
  Range TotalFor(int count) const;

  // The pool, and then those of the task's own placeholders that an entry asks for. Everything else
  // refers to a clip by its place here.
  std::vector<PoolClip> clips;
  std::vector<int> usable;
  std::vector<Want> wants;
  std::optional<int> opening;
  std::optional<int> closing;
  // What was found, while merging, to be impossible.
  std::string clash;

  double target_seconds = 0;
  Range total;
  Range average;
  double most_uses = kEndless;
  double least_gap_seconds = 0;
  bool accelerates = false;
  bool decelerates = false;
  // Nothing if any will do.
  std::optional<std::vector<std::string>> styles;

  bool needs_music = false;
  Range bpm;
  double beat_slack_seconds = kEndless;
  double share_on_beat = 0;
};

Demands MergeDemands(const Task& task, const Ledger& entries);

}  // namespace cineloom::refinecut
