#include "cli/batch.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <iterator>
#include <utility>

#include "base/error.h"
#include "base/exit_code.h"
#include "base/progress.h"
#include "cli/editor_options.h"
#include "cli/films_option.h"
#include "cli/reasoner_options.h"
#include "cli/study_options.h"
#include "cli/toolkit_options.h"
#include "cli/track_options.h"
#include "cluster/launch.h"
#include "pipeline/job.h"
#include "schema/stages.h"
#include "text/strings.h"
#include "text/utf8.h"
#include "weights/profiles.h"

namespace cineloom {
namespace {

constexpr int kMostRanks = 65536;
constexpr int kLongestTimeoutSeconds = 30 * 24 * 3600;

DeviceWish ReadDevice(const CommandLine& line) {
  const std::string device = line.Text("device").value_or("auto");
  if (device == "auto") return DeviceWish::kAuto;
  if (device == "cpu") return DeviceWish::kCpu;
  if (device != "cuda") FailUsage("--device must be auto, cpu or cuda, not " + QuoteValue(device));
  return DeviceWish::kCuda;
}

int ChooseThreads(std::optional<int> asked, const Placement& placement) {
  if (!asked) return DefaultThreads(placement);
  const int allowed = AllowedThreads(placement);
  if (*asked > allowed && placement.rank == 0) {
    Log(fmt::format("warning: --threads is {}, but a rank has only {} here, so it runs {}", *asked,
                    Counted(allowed, "core"), Counted(allowed, "thread")));
  }
  return std::min(*asked, allowed);
}

void ChooseStages(const CommandLine& line, const Job& job, JobSpec& spec) {
  std::vector<std::string> names = job.stages;
  if (const std::optional<std::string> given = line.Text("stages")) {
    names.clear();
    for (const std::string_view name : Split(*given, ',')) names.emplace_back(name);
  }
  if (names.empty()) names.assign(kStages.begin(), kStages.end());
  for (const std::string& name : names) {
    const std::string stage = AsciiLower(Trim(name));
    if (std::ranges::count(kStages, stage) == 0) {
      FailUsage(fmt::format("this release has no stage {}; it has {}", QuoteValue(name),
                            fmt::join(kStages, ", ")));
    }
    spec.stages.insert(stage);
  }
  if (line.Has("plan-only")) spec.stages.erase(std::string(kRenderStage));

  const auto has = [&](std::string_view stage) { return spec.stages.contains(stage); };
  if (has(kWatchStage)) spec.stages.emplace(kListenStage);  // Lips are read where it hears speech.
  if (!spec.ReadsFilms() && !has(kDescribeStage) && !has(kNarrateStage) && !has(kIndexStage))
    spec.films.clear();
  if (!has(kPlanStage) && !has(kRenderStage)) spec.instructions.clear();
  if (spec.films.empty() && spec.instructions.empty() && !spec.Scores() && !spec.RunsBenchmark())
    FailUsage("the stages given leave nothing to do");
  if (spec.replan && !has(kPlanStage)) FailUsage("--replan needs the stage plan");
}

}  // namespace

JobSpec MakeSpec(const CommandLine& line, const Job& job) {
  JobSpec spec;
  spec.films = job.films;
  spec.subtitles = job.subtitles;
  spec.tracks = ReadTrackOptions(line, job.tracks);
  spec.film_folders = ReadFilmFolders(line);
  spec.archives = job.archives;
  spec.instructions = job.instructions;
  spec.edits = job.out;
  spec.replan = line.Has("replan");
  spec.retry_failed = line.Has("retry-failed");
  if (const std::optional<int> seconds = line.Count("unit-timeout", kLongestTimeoutSeconds))
    spec.unit_timeout_seconds = *seconds;
  ReadStudyOptions(line, job, spec);
  ReadEditorOptions(line, job, spec);
  ChooseStages(line, job, spec);
  ReadReasonerOptions(line, job, spec);
  try {
    if (!line.Has("profile")) ProfileNamed(job.profile);
  } catch (const Error& error) {
    FailUsage(job.profile_place + error.what());
  }
  spec.weights = ReadToolkitRequest(line, AsciiLower(line.Text("profile").value_or(job.profile)));
  return spec;
}

namespace {

int TellResult(const JobReport& report) {
  std::cout << FormatSummary(report) << std::flush;
  if (report.stop) return kExitStoppedEarly;
  return report.HasFailures() ? kExitSomeFailed : kExitDone;
}

int RunBatch(const CommandLine& line, const std::vector<std::string>& arguments,
             const std::function<Job(const CommandLine&)>& read_job) {
  const Placement placement = FindPlacement();
  const int ranks = line.Count("ranks", kMostRanks).value_or(placement.size);
  const std::optional<int> threads = line.Count("threads", kMostThreads);
  const DeviceWish device = ReadDevice(line);
  const auto describe = [&] { return MakeSpec(line, read_job(line)); };
  if (ranks != placement.size) {
    if (placement.size > 1) {
      FailUsage(fmt::format("--ranks is {}, but the launcher started {}; leave one of them out",
                            ranks, placement.size));
    }
    describe();  // A mistake is better told now than through the launcher.
    return LaunchRanks(ranks, arguments);
  }
  return RunJob(placement, ChooseThreads(threads, placement), device, describe, TellResult);
}

}  // namespace

Command BatchCommand(Command command, std::function<Job(const CommandLine&)> read_job) {
  command.options.insert(
      command.options.end(),
      {{"ranks", "N", "start N MPI ranks; or start the command with mpirun or srun yourself"},
       {"threads", "N", "threads of each rank (default: its share of the cores)"},
       {"stages", "A,B", fmt::format("only these of {}", fmt::join(kStages, ", "))},
       {"retry-failed", "", "try again what was set aside for crashing or hanging"},
       {"unit-timeout", "SECONDS", "a unit hangs if it shows no life for so long (default: 1800)"},
       {"device", "NAME", "auto (a GPU, if there is one), cpu or cuda"}});
  command.options.push_back(FilmsOption());
  std::ranges::copy(ReasonerOptions(), std::back_inserter(command.options));
  command.run = [read_job = std::move(read_job)](const CommandLine& line,
                                                 const std::vector<std::string>& arguments) {
    return RunBatch(line, arguments, read_job);
  };
  return command;
}

}  // namespace cineloom
