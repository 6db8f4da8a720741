#pragma once

#include <functional>

#include "cluster/placement.h"
#include "pipeline/device_choice.h"
#include "pipeline/job_spec.h"
#include "pipeline/report.h"

namespace cineloom {

// Every rank calls this. Rank 0 gets the job from `describe`, runs it, and has `conclude` tell of
// it and choose the exit code; the others lend it `threads` threads each. Gives this rank's exit
// code. Throws Error(kUsage), on rank 0, if the job cannot start.
int RunJob(const Placement& placement, int threads, DeviceWish device,
           const std::function<JobSpec()>& describe,
           const std::function<int(const JobReport&)>& conclude);

}  // namespace cineloom
