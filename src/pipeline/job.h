#pragma once

#include <functional>
#include <optional>

#include "cluster/placement.h"
#include "pipeline/job_spec.h"
#include "pipeline/report.h"

namespace cineloom {

// Every rank calls this. Rank 0 gets the job from `describe`, runs it and returns the report; the
// others lend it `threads` threads each and return nothing. Throws Error(kUsage), on rank 0, if the
// job cannot start.
std::optional<JobReport> RunJob(const Placement& placement, int threads,
                                const std::function<JobSpec()>& describe);

}  // namespace cineloom
