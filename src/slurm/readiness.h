#pragma once

#include <string>
#include <vector>

#include "slurm/slurm_job.h"

// What can be known on a login node of whether a job will run.

namespace cineloom {

// Checks the job against the build, the site and the user's files. Logs what is doubtful, and
// throws Error(kUsage) with all that is wrong.
void CheckSlurmJob(const SlurmJob& job);

// Throws Error(kUsage) if the job could not start without something that `prepare` gets. Logs the
// weights that it would go on without.
void RequirePrepared(const SlurmJob& job);

// Fetches and loads the job's weights, and returns a line on each. Adds to `lacks` what cannot be
// had.
std::vector<std::string> PrepareWeights(const SlurmJob& job, std::vector<std::string>& lacks);

// Tries each step's modules, builds its MPI module, finds or installs its server, and asks Slurm,
// if it is here, whether it would take the step. Throws Error(kUsage).
void PrepareSite(const SlurmJob& job);

}  // namespace cineloom
