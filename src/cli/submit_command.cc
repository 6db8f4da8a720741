#include <iostream>

#include "base/error.h"
#include "base/exit_code.h"
#include "base/progress.h"
#include "cli/command.h"
#include "cli/site_options.h"
#include "slurm/job_script.h"
#include "slurm/readiness.h"
#include "slurm/submission.h"

namespace cineloom {
namespace {

void ShowDryRun(const SlurmJob& job) {
  try {
    RequirePrepared(job);
  } catch (const Error& error) {
    Log(std::string("warning: ") + error.what());
  }
  std::cout << ShowSubmission(job);
}

int RunSubmit(const CommandLine& line, const std::vector<std::string>& /*arguments*/) {
  const SlurmJob job = ReadSlurmJob(line, line.Text("settings").value_or(""));
  CheckSlurmJob(job);
  if (line.Has("dry-run")) {
    ShowDryRun(job);
    return kExitDone;
  }
  RequirePrepared(job);
  if (line.Has("settings")) {
    std::cout << ShellSettings(job, job.steps.front());
    return kExitDone;
  }
  for (const std::string& id : SubmitJob(job)) std::cout << id << "\n";
  return kExitDone;
}

}  // namespace

Command SubmitCommand() {
  return {"submit", "JOB.yaml [--site FILE] [--dry-run]",
          "run a job file through Slurm, and print the job id",
          // The templates ask for --settings when plain sbatch runs them.
          WithSiteOptions({{"dry-run", "", "print the batch scripts, and submit nothing"},
                           {"settings", "TEMPLATE", ""}}),
          RunSubmit};
}

}  // namespace cineloom
