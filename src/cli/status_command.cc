#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/exit_code.h"
#include "base/files.h"
#include "cli/command.h"
#include "inputs/job_file.h"
#include "pipeline/job_status.h"
#include "slurm/queue.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

// A job file's output folders; or the folder itself, and those that a job file in it has by
// default.
std::vector<fs::path> FoldersOfJob(const fs::path& given) {
  if (!FileExists(given)) FailUsage("cannot find " + Printable(given));
  if (IsFolder(given)) {
    if (FileExists(given / "status.json") || IsFolder(given / ".cineloom")) return {given};
    return {given / "archives", given / "edits"};
  }
  const Job job = ReadJobFile(given);
  std::vector<fs::path> folders;
  if (!job.films.empty() || job.instructions.empty())
    folders.push_back(job.archives.empty() ? given.parent_path() / "archives" : job.archives);
  folders.push_back(job.out.empty() ? given.parent_path() / "edits" : job.out);
  if (job.study.score && !job.study.score->out.empty()) folders.push_back(job.study.score->out);
  for (fs::path& folder : folders) folder = fs::weakly_canonical(fs::absolute(folder));
  std::ranges::sort(folders);
  folders.erase(std::ranges::unique(folders).begin(), folders.end());
  return folders;
}

int ShowStatus(const CommandLine& line, const std::vector<std::string>& /*arguments*/) {
  const fs::path given = line.Operand("JOB.yaml or FOLDER");
  try {
    const std::vector<fs::path> folders = FoldersOfJob(given);
    Json status = ReadJobStatus(folders);
    AddSlurmJobs(folders, status);
    if (line.Has("json")) {
      std::cout << (status.is_null() ? Json{{"state", "not_started"}} : status).dump(2) << "\n";
    } else {
      std::cout << (status.is_null() ? "Not started: no job has written there yet.\n"
                                     : FormatJobStatus(status) + FormatSlurmJobs(status));
    }
  } catch (const Json::exception&) {
    throw Error(ErrorKind::kBadInput,
                "the status.json of " + Printable(given) + " is not one that Cineloom wrote");
  }
  return kExitDone;
}

}  // namespace

Command StatusCommand() {
  return {"status",
          "JOB.yaml|FOLDER [--json]",
          "show how far a running, finished or dead job has come",
          {{"json", "", "print it as JSON"}},
          ShowStatus};
}

}  // namespace cineloom
