#include "pipeline/foreman.h"

#include <algorithm>
#include <chrono>
#include <nlohmann/json.hpp>

#include "base/environment.h"
#include "base/error.h"
#include "base/files.h"
#include "cluster/placement.h"
#include "cluster/work_queue.h"
#include "pipeline/job_spec.h"
#include "pipeline/job_status.h"
#include "pipeline/phase.h"
#include "pipeline/spending.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

bool HoldsUnfinishedJob(const fs::path& folder) {
  try {
    const nlohmann::ordered_json status = ReadStatusFile(folder);
    return status.is_object() && status.value("state", "") != "done";
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

JobReport::Venue VenueOf(int ranks, int threads) {
  const double now = SecondsSince1970();
  return {HostName(), EnvironmentVariable("SLURM_JOB_ID"), ranks, threads, 0, now, now, ""};
}

Foreman::Foreman(Coordinator& coordinator, const JobSpec& spec,
                 const std::list<OutputFolder>& outputs, Spending& spending, JobReport& report)
    : coordinator_(coordinator),
      spec_(spec),
      outputs_(outputs),
      spending_(spending),
      report_(report) {}

void Foreman::WriteStatus(std::string_view state) {
  report_.venue.updated = SecondsSince1970();
  report_.venue.lost_ranks = coordinator_.lost_ranks();
  const std::string status = FormatStatus(report_, state);
  for (const OutputFolder& output : outputs_) output.WriteStatus(status);
}

void Foreman::Begin() {
  Trace& trace = trace_.emplace();
  for (const OutputFolder& output : outputs_)
    trace.AddFile(output.path() / "trace.json", HoldsUnfinishedJob(output.path()));
  WriteStatus("running");
}

// Often at first, and then every ten seconds.
void Foreman::TellProgress(const Phase& phase, int units_running) {
  const JobReport::Venue& venue = report_.venue;
  const double pause = std::clamp((venue.updated - venue.started) / 4, 0.5, 10.0);
  if (std::abs(SecondsSince1970() - venue.updated) < pause) return;
  report_.underway.emplace(phase.Snapshot()).units_running = units_running;
  spending_.AddTo(report_);
  try {
    WriteStatus("running");
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the units tell of a full disk.
  }
}

PhaseReport Foreman::Run(Phase& phase, const fs::path& folder, bool asks) {
  const RunRules rules{fs::absolute(WorkFolder(folder)), spec_.retry_failed,
                       spec_.unit_timeout_seconds, trace_ ? &*trace_ : nullptr,
                       [&](int units_running) { TellProgress(phase, units_running); }};
  if (!coordinator_.Run(phase, asks ? &spending_.TreasuryOf(folder) : nullptr, rules))
    report_.stop = JobReport::Stop();
  if (!coordinator_.breakdown().empty())
    report_.stop = {"lost_rank", coordinator_.breakdown() + ". Run the same command to go on."};
  report_.underway.reset();
  spending_.AddTo(report_);
  return phase.Report();
}

void Foreman::End() {
  trace_.reset();
  if (coordinator_.lost_ranks() > 0) {
    for (const OutputFolder& output : outputs_) output.RemoveLeftovers();
  }
  WriteStatus(report_.stop ? report_.stop->state : "done");
}

}  // namespace cineloom
