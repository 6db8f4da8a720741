#pragma once

#include <optional>

#include "llm/treasury.h"
#include "pipeline/report.h"

namespace cineloom {

struct JobSpec;

// A job's dealings with model servers, on rank 0. The job holds its archives' folder.
class Spending {
 public:
  // Checks the servers, and fills in their limits in `spec`. Throws Error(kUsage) for one that
  // cannot be used.
  explicit Spending(JobSpec& spec);

  // Null for a job that asks no model.
  Treasury* treasury() { return asks_ && treasury_ ? &*treasury_ : nullptr; }

  // Adds the costs so far, and why the treasury halted, if it has.
  void AddTo(JobReport& report) const;

 private:
  bool asks_;
  std::optional<Treasury> treasury_;
};

}  // namespace cineloom
