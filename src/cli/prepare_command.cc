#include <iostream>

#include "base/exit_code.h"
#include "base/files.h"
#include "base/signals.h"
#include "cli/command.h"
#include "cli/site_options.h"
#include "slurm/readiness.h"

namespace cineloom {
namespace {

int RunPrepare(const CommandLine& line, const std::vector<std::string>& /*arguments*/) {
  const SlurmJob job = ReadSlurmJob(line);
  CheckSlurmJob(job);
  PrepareSite(job);
  CatchStopSignals();
  std::vector<std::string> lacks;
  for (const std::string& weights : PrepareWeights(job, lacks)) std::cout << weights << "\n";
  std::cout.flush();
  for (const std::string& lack : lacks) std::cerr << "cineloom: " << lack << "\n";
  if (!lacks.empty()) return kExitSomeFailed;
  std::cout << Printable(job.file) << " is ready to run\n";
  return kExitDone;
}

}  // namespace

Command PrepareCommand() {
  return {"prepare", "JOB.yaml [--site FILE]",
          "on a login node: fetch and check all that a job needs", WithSiteOptions({}), RunPrepare};
}

}  // namespace cineloom
