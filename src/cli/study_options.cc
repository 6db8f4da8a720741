#include "cli/study_options.h"

#include "bench/benchmark.h"
#include "bench/benchmark_settings.h"
#include "inputs/job_file.h"
#include "llm/config.h"
#include "pipeline/job_spec.h"
#include "pipeline/judge_phase.h"

namespace cineloom {
namespace {

void OpenBenchmark(JobSpec& spec) {
  const BenchmarkKind& kind = BenchmarkNamed(spec.study.benchmark.name);
  spec.reasoner = OnlyAgents(spec.reasoner, {kind.agent});
  spec.benchmark =
      kind.open(BenchmarkSettings(kind, spec.study.benchmark), !spec.reasoner.servers().empty());
  if (!spec.benchmark->AsksModel()) spec.reasoner.clear_servers();
}

}  // namespace

void ReadStudyOptions(const CommandLine& line, const Job& job, JobSpec& spec) {
  StudyRequest& study = spec.study = job.study;
  study.repeats = line.Count("repeats", kMostRepeats).value_or(study.repeats);
  if (line.Has("repeats") && job.instructions.empty())
    FailUsage("--repeats needs a job with instructions");
  if (study.repeats > 1 && study.variants.empty()) study.variants = {AllVariants().front()};
  if (study.score && study.score->out.empty()) study.score->out = job.out / "scores";
}

void ChooseStudyServers(ReasonerRequest request, JobSpec& spec) {
  if (spec.RunsBenchmark()) {
    OpenBenchmark(spec);
    if (request.no_pictures && spec.reasoner.servers().contains(std::string(kJudgeAgent)))
      FailUsage("the judge must see the videos, and --no-pictures forbids that");
    return;
  }
  for (const MethodVariant& variant : spec.study.variants) {
    if (variant.method.planning() == Method::MODEL_ALONE && spec.stages.contains(kPlanStage) &&
        !spec.AsksModelTo(kPlanStage)) {
      FailUsage("the variant " + variant.name +
                " needs a language model to plan; give `llm` or --llm, or list the other variants");
    }
  }
  const std::string judge(kJudgeAgent);
  auto& servers = *spec.reasoner.mutable_servers();
  request.name = spec.study.score ? spec.study.score->judge : "";
  if (spec.Scores() && !request.name.empty()) {
    request.url = request.model = request.place = "";
    const Reasoner other = ChooseReasoner(request);
    servers.erase(judge);
    if (other.servers().contains(judge)) servers[judge] = other.servers().at(judge);
  }
  const bool plans_only = !spec.instructions.empty() && !spec.stages.contains(kRenderStage);
  if (spec.Scores() && !plans_only) return;
  if (servers.erase(judge) > 0 && spec.Scores())
    spec.notes.emplace_back("this job renders no video, so CQ is left out");
}

}  // namespace cineloom
