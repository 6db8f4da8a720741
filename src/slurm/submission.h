#pragma once

#include <string>
#include <vector>

#include "slurm/slurm_job.h"

namespace cineloom {

// Freezes the job, gives sbatch its steps, each to follow the one before, and returns their ids.
// If one is refused, none is left: this cancels the others, and throws Error(kUsage).
std::vector<std::string> SubmitJob(const SlurmJob& job);

// The scripts that it would submit, but for the job file itself and not a frozen copy.
std::string ShowSubmission(const SlurmJob& job);

}  // namespace cineloom
