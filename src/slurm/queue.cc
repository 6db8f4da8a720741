#include "slurm/queue.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "pipeline/job_status.h"
#include "pipeline/output_folder.h"
#include "slurm/subprocess.h"
#include "text/scan.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr const char* kSubmissionFile = "jobs.json";

// With `output`; null if there is none.
Json LatestSubmission(const std::vector<fs::path>& outputs) {
  Json latest;
  for (const fs::path& output : outputs) {
    if (!IsFolder(SubmissionsFolder(output))) continue;
    for (const fs::path& folder : ListFolder(SubmissionsFolder(output))) {
      if (!FileExists(folder / kSubmissionFile)) continue;
      Json one =
          Json::parse(ReadFile(folder / kSubmissionFile), nullptr, /*allow_exceptions=*/false);
      if (!one.contains("jobs") || (!latest.is_null() && one["time"] < latest["time"])) continue;
      latest = std::move(one);
      latest["output"] = output.native();
    }
  }
  return latest;
}

std::vector<std::string> IdsOfJobs(const Json& jobs) {
  std::vector<std::string> ids;
  ids.reserve(jobs.size());
  for (const Json& job : jobs) ids.push_back(job.value("id", ""));
  return ids;
}

// Slurm forgets a job some minutes after its end. False if it cannot be asked from here.
bool AskQueue(Json& jobs) {
  // Asked for one job alone, squeue fails if it has forgotten it.
  const std::optional<ProgramResult> queue =
      RunProgram({"squeue", "--noheader", "--states=all", "--format=%i|%T|%r",
                  fmt::format("--jobs={0},{0}", fmt::join(IdsOfJobs(jobs), ","))});
  const bool answered = queue && queue->succeeded;
  for (Json& job : jobs) job["state"] = answered ? "ENDED" : "UNKNOWN";
  if (!answered) return false;
  for (std::string_view line : Split(queue->output, '\n')) {
    const std::string_view id = Trim(TakeField(line, '|'));
    const std::string_view state = TakeField(line, '|');
    for (Json& job : jobs) {
      if (job.value("id", "") != id) continue;
      job["state"] = state;
      if (state == "PENDING" && line != "None") job["reason"] = line;
    }
  }
  return true;
}

bool IsLive(const Json& job) {
  constexpr auto kEnds = std::to_array<std::string_view>(
      {"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "ENDED", "FAILED", "NODE_FAIL",
       "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT", "UNKNOWN"});
  return std::ranges::count(kEnds, job.value("state", "")) == 0;
}

// The last thing that the batch script itself said.
void AddLog(const fs::path& output, Json& job) {
  constexpr int64_t kTailBytes = 16 << 10;
  constexpr std::string_view kMark = "] slurm: ";
  const fs::path path = output / fmt::format("slurm-{}.log", job.value("id", ""));
  if (!FileExists(path)) return;
  job["log"] = Printable(path);
  const InputFile log(path);
  const int64_t count = std::min(log.size(), kTailBytes);
  const std::string tail = log.Read(log.size() - count, count);
  const size_t mark = tail.rfind(kMark);
  if (mark == std::string::npos) return;
  std::string_view rest = std::string_view(tail).substr(mark + kMark.size());
  job["last_word"] = Printable(std::string(TakeField(rest, '\n')));
}

}  // namespace

fs::path SubmissionsFolder(const fs::path& output) { return WorkFolder(output) / "slurm"; }

void RecordSubmission(const fs::path& folder, const std::vector<std::string>& ids,
                      const std::vector<std::string>& steps) {
  Json record{{"time", SecondsSince1970()}};
  for (size_t step = 0; step < ids.size(); ++step)
    record["jobs"].push_back({{"id", ids[step]}, {"step", steps[step]}});
  PublishFile(folder / kSubmissionFile, record.dump(2) + "\n");
}

std::vector<std::string> LiveSlurmJobs(const fs::path& output) {
  Json submission = LatestSubmission({output});
  if (submission.is_null()) return {};
  AskQueue(submission["jobs"]);
  Json live = Json::array();
  std::ranges::copy_if(submission["jobs"], std::back_inserter(live), IsLive);
  return IdsOfJobs(live);
}

void AddSlurmJobs(const std::vector<fs::path>& folders, Json& status) {
  const Json venue = (status.is_null() ? Json::object() : status).value("job", Json::object());
  const Json writer = venue.value("slurm_job", Json());
  const Json submission = LatestSubmission(folders);
  Json jobs = submission.is_null() ? Json::array() : submission["jobs"];
  const bool wrote =
      std::ranges::any_of(jobs, [&](const Json& job) { return job["id"] == writer; });
  const bool is_latest =
      wrote || (!jobs.empty() && submission.value("time", 0.0) >= venue.value("updated", 0.0));
  if (!wrote && writer.is_string() && (jobs.empty() || !is_latest))
    jobs.insert(jobs.begin(), Json{{"id", writer}});  // Of a plain sbatch, or an older submission.
  if (jobs.empty()) return;

  const bool answered = AskQueue(jobs);
  const bool lives = std::ranges::any_of(jobs, IsLive);
  if (!is_latest && !lives) return;
  for (Json& job : jobs) {
    if (!submission.is_null()) AddLog(submission.value("output", ""), job);
  }
  const std::string state = status.is_null() ? "" : status.value("state", "");
  const bool is_last = jobs.back()["id"] == writer;
  status["slurm"] = jobs;
  if (state == "running" || state == "starting" || (is_last && state == "done")) return;
  if (lives || (!answered && !is_last)) {
    status["state"] = "queued";
  } else if (!is_last && (!wrote || state == "done")) {
    status["state"] = "abandoned";
  }
}

std::string FormatSlurmJobs(const Json& status) {
  std::string text;
  for (const Json& job : status.value("slurm", Json::array())) {
    text += "Slurm job " + job.value("id", "");
    if (job.contains("step")) text += fmt::format(" ({})", job.value("step", ""));
    text += ": " + AsciiLower(job.value("state", ""));
    if (job.value("state", "") == "UNKNOWN") text += ", as squeue does not answer here";
    if (job.contains("reason")) text += fmt::format(" ({})", job.value("reason", ""));
    text += "\n";
    if (job.contains("log"))
      text +=
          fmt::format("  {}: {}\n", job.value("log", ""), job.value("last_word", "no word yet"));
  }
  return text;
}

}  // namespace cineloom
