#include "cli/reasoner_options.h"

#include <charconv>
#include <cmath>

#include "cli/study_options.h"
#include "inputs/job_file.h"
#include "llm/config.h"
#include "pipeline/job_spec.h"
#include "pipeline/judge_phase.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

double ReadBudget(const std::string& text) {
  double dollars = -1;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, dollars).ptr != end || !std::isfinite(dollars) ||
      dollars < 0) {
    FailUsage("--budget must be a number of US dollars, not " + QuoteValue(text));
  }
  return dollars;
}

}  // namespace

std::vector<Option> ReasonerOptions() {
  return {{"llm", "NAME", "a language model of the configuration (default: built-in)"},
          {"llm-url", "URL", "any OpenAI-compatible server"},
          {"llm-model", "MODEL", "the model to ask it for"},
          {"config", "FILE", "more language models, their prices and limits, and prompts"},
          {"no-pictures", "", "send the model no frame of any film"},
          {"budget", "USD", "the most that the output folder may ever spend"},
          {"estimate", "",
           "project the node-hours and disk from a sample, and what a model would cost"},
          {"replay", "", "answer from the kept replies, and ask no server"}};
}

void ReadReasonerOptions(const CommandLine& line, const Job& job, JobSpec& spec) {
  const std::optional<std::string> budget = line.Text("budget");
  spec.budget_usd = budget ? ReadBudget(*budget) : job.budget_usd;
  spec.owns_archives = !job.films.empty();
  spec.estimate = line.Has("estimate");
  const ReasonerRequest request{.config = line.Text("config").value_or(""),
                                .name = line.Text("llm").value_or(job.llm),
                                .url = line.Text("llm-url").value_or(""),
                                .model = line.Text("llm-model").value_or(""),
                                .no_pictures = line.Has("no-pictures"),
                                .replay = line.Has("replay"),
                                .place = line.Has("llm") ? "" : job.llm_place};
  spec.reasoner = ChooseReasoner(request);
  ChooseStudyServers(request, spec);
  if (spec.reasoner.servers().empty()) {
    if (line.Has("replay")) FailUsage("--replay needs the --llm or --llm-url of the run to repeat");
    return;
  }
  // A server that this job will not ask need not be up, nor able to see.
  std::vector<std::string_view> agents{kJudgeAgent};
  const bool has_archives = !spec.films.empty() || spec.DerivesArchives();
  for (const std::string_view stage : {kDescribeStage, kNarrateStage, kPlanStage}) {
    const bool has_items = stage == kPlanStage ? !spec.instructions.empty() : has_archives;
    if (has_items && spec.AsksModelTo(stage)) agents.push_back(stage);
  }
  if (!spec.RunsBenchmark()) spec.reasoner = OnlyAgents(spec.reasoner, agents);
  if (!spec.instructions.empty() && spec.stages.contains(kPlanStage) &&
      !spec.AsksModelTo(kPlanStage)) {
    spec.notes.emplace_back("the built-in reasoner plans the edits");
  }
  if (spec.budget_usd) RequirePrices(spec.reasoner);
}

}  // namespace cineloom
