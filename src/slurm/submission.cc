#include "slurm/submission.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <chrono>

#include "base/error.h"
#include "base/files.h"
#include "base/progress.h"
#include "inputs/frozen_job.h"
#include "slurm/job_script.h"
#include "slurm/queue.h"
#include "slurm/subprocess.h"
#include "text/scan.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

// A dependency waits through requeues. After any code but 0, Slurm cancels the rest of the chain.
std::vector<std::string> OptionsToFollow(const std::string& id) {
  return {"--dependency=afterok:" + id, "--kill-on-invalid-dep=yes"};
}

std::string StepSummary(const JobStep& step) {
  const SiteSettings& site = step.settings;
  return fmt::format("{} on {}{}{}", fmt::join(step.stages, ", "), Counted(site.nodes, "node"),
                     site.partition.empty() ? "" : " of " + site.partition,
                     step.serves ? ", with the model server" : "");
}

std::string CallSbatch(std::vector<std::string> words, const SlurmJob& job) {
  words.insert(words.begin(), {"sbatch", "--parsable"});
  const std::optional<ProgramResult> result = RunProgram(words);
  if (!result) {
    throw Error(ErrorKind::kUsage,
                "sbatch is not on PATH; submit from a login node, or use `cineloom run` here");
  }
  if (!result->succeeded) {
    throw Error(
        ErrorKind::kUsage,
        "sbatch refused the job, as said above, and nothing is queued; check " + job.site.name);
  }
  // It prints ID or ID;CLUSTER, after whatever the site has it say.
  std::string_view line = Split(Trim(result->output), '\n').back();
  const std::string_view id = TakeField(line, ';');
  if (IsAllDigits(id)) return std::string(id);
  throw Error(ErrorKind::kSystem, fmt::format("sbatch printed {} in place of a job id; see squeue",
                                              QuoteValue(result->output)));
}

void SubmitSteps(const SlurmJob& job, const fs::path& folder, std::vector<std::string>& ids) {
  const SubmittedFiles files{FreezeJob(job.file, job.instruction_list, folder), folder / "failed"};
  const std::vector<std::string> earlier = LiveSlurmJobs(MainOutput(job.spec));
  if (!earlier.empty()) {
    Log(
        fmt::format("warning: this folder has a job in the queue already, and the new one will "
                    "follow it; `scancel {}` ends that one",
                    fmt::join(earlier, " ")));
  }
  for (const JobStep& step : job.steps) {
    const fs::path script = folder / fmt::format("step-{}.sbatch", ids.size() + 1);
    PublishFile(script, BatchScript(job, step, files));
    // The script has them too, but there a user's SBATCH_ variables would overrule them.
    std::vector<std::string> words = SbatchOptions(job, step, files);
    if (!ids.empty()) std::ranges::copy(OptionsToFollow(ids.back()), std::back_inserter(words));
    // Or it would hold its nodes while it waits for the folder.
    if (ids.empty() && !earlier.empty())
      words.push_back(fmt::format("--dependency=afterany:{}", fmt::join(earlier, ":")));
    words.push_back(script);
    ids.push_back(CallSbatch(words, job));
  }
  std::vector<std::string> summaries(job.steps.size());
  std::ranges::transform(job.steps, summaries.begin(), StepSummary);
  RecordSubmission(folder, ids, summaries);
}

}  // namespace

std::vector<std::string> SubmitJob(const SlurmJob& job) {
  const fs::path output = MainOutput(job.spec);
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  const fs::path folder =
      SubmissionsFolder(output) / fmt::format("{:%Y%m%d-%H%M%S}-{}", now, getpid());
  MakeFolders(folder);
  std::vector<std::string> ids;
  try {
    SubmitSteps(job, folder, ids);
  } catch (const Error& error) {
    ids.insert(ids.begin(), "scancel");
    if (ids.size() > 1) RunProgram(ids);
    // After another fault the job may be queued after all.
    if (error.kind() == ErrorKind::kUsage) RemoveTree(folder);
    throw;
  }
  for (size_t index = 0; index < ids.size(); ++index)
    Log(fmt::format("job {}: {}", ids[index], StepSummary(job.steps[index])));
  Log("Slurm's logs will be in " + Printable(output));
  return ids;
}

std::string ShowSubmission(const SlurmJob& job) {
  std::string text;
  int number = 0;
  for (const JobStep& step : job.steps) {
    Log(fmt::format("step {}: {}", number + 1, StepSummary(step)));
    if (number > 0) {
      text += fmt::format("\n# Step {} is submitted with {}\n", number + 1,
                          fmt::join(OptionsToFollow(fmt::format("STEP_{}", number)), " "));
    }
    text += BatchScript(job, step);
    ++number;
  }
  return text;
}

}  // namespace cineloom
