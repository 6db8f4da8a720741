#include "slurm/slurm_job.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "llm/config.h"

namespace cineloom {
namespace {

bool MakesArchives(std::string_view stage) {
  return std::ranges::find(kStages, stage) < std::ranges::find(kStages, kPlanStage);
}

bool HasWorkIn(const JobSpec& spec, std::string_view stage) {
  if (stage == kScoreStage) {
    if (spec.RunsBenchmark()) return true;
    // Alone, it would ask a judge of videos that this job does not render.
    return spec.Scores() && (spec.instructions.empty() || spec.stages.contains(kRenderStage));
  }
  if (!MakesArchives(stage)) return !spec.instructions.empty();
  const bool needs_model = stage == kDescribeStage || stage == kNarrateStage;
  return !spec.films.empty() && (!needs_model || spec.AsksModelTo(stage));
}

void AppendStages(const std::vector<std::string>& more, std::vector<std::string>& stages) {
  stages.insert(stages.end(), more.begin(), more.end());
}

// Stages without work of their own may still matter, as describe does to a variant's memory. They
// join the next step, or else the last.
std::vector<SiteStep> BusySteps(const Site& site, const JobSpec& spec) {
  std::vector<SiteStep> busy;
  std::vector<std::string> waiting;
  for (SiteStep step : site.chain) {
    std::erase_if(step.stages, [&](const std::string& s) { return !spec.stages.contains(s); });
    AppendStages(step.stages, waiting);
    if (std::ranges::none_of(step.stages, [&](const auto& s) { return HasWorkIn(spec, s); }))
      continue;
    step.stages = std::exchange(waiting, {});
    busy.push_back(std::move(step));
  }
  if (busy.empty()) busy.push_back({{}, site.whole.plain, site.whole.serving});
  AppendStages(waiting, busy.back().stages);
  return busy;
}

}  // namespace

std::filesystem::path MainOutput(const JobSpec& spec) {
  if (spec.Compiles() || spec.RunsBenchmark()) return std::filesystem::absolute(spec.edits);
  const bool only_scores = spec.films.empty() && spec.study.score;
  return std::filesystem::absolute(only_scores ? spec.study.score->out : spec.archives);
}

bool AsksOwnServer(const JobSpec& spec) {
  return !spec.Replays() && std::ranges::any_of(spec.reasoner.servers(), [](const auto& entry) {
    return IsOwnServer(entry.second);
  });
}

std::vector<JobStep> PlanSteps(const SlurmJob& job, const DescribeStages& describe) {
  std::vector<JobStep> steps;
  for (const SiteStep& busy : BusySteps(job.site, job.spec)) {
    const bool serves = job.site.server && AsksOwnServer(describe(busy.stages));
    const SiteSettings& settings = serves ? busy.serving : busy.plain;
    if (steps.empty() || steps.back().serves != serves || steps.back().settings != settings)
      steps.push_back({{}, settings, serves, {}, {}});
    AppendStages(busy.stages, steps.back().stages);
  }
  for (JobStep& step : steps) {
    const JobSpec spec = describe(step.stages);
    step.output = MainOutput(spec);
    step.kind = spec.Compiles() || spec.Scores() || spec.RunsBenchmark() ? "benchmark" : "archive";
    if (step.serves) step.kind = "server";
  }
  return steps;
}

JobStep PlanTemplateStep(const SlurmJob& job, const std::string& kind,
                         const DescribeStages& describe) {
  JobStep step;
  step.kind = kind;
  step.serves = kind == "server";
  step.settings = step.serves ? job.site.whole.serving : job.site.whole.plain;
  for (const std::string_view stage : kStages) {
    if (job.spec.stages.contains(stage) && (kind != "archive" || MakesArchives(stage)))
      step.stages.emplace_back(stage);
  }
  if (step.stages.empty() || (kind == "archive" && job.spec.RunsBenchmark()))
    throw Error(ErrorKind::kUsage, "this job makes no archives");
  const JobSpec spec = describe(step.stages);
  if (step.serves && !AsksOwnServer(spec)) {
    throw Error(ErrorKind::kUsage,
                "this job would not ask the server; give it `llm: local` or `llm: vllm`");
  }
  step.output = MainOutput(spec);
  return step;
}

}  // namespace cineloom
