#include "cli/site_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "cli/batch.h"
#include "cluster/placement.h"
#include "slurm/slurm_job.h"

namespace cineloom {
namespace {

std::vector<Option> OptionsOfRun() {
  // The site decides the first two. Each requeue would begin --replan anew.
  constexpr auto kLeftOut =
      std::to_array<std::string_view>({"ranks", "device", "replan", "estimate"});
  std::vector<Option> options = RunCommand().options;
  std::erase_if(
      options, [&](const Option& option) { return std::ranges::count(kLeftOut, option.name) > 0; });
  return options;
}

std::vector<std::string> WordsForRun(const CommandLine& line) {
  std::vector<std::string> words;
  for (const Option& option : OptionsOfRun()) {
    const std::optional<std::string> value = line.Text(option.name);
    if (value && option.name != "stages" && option.name != "threads")
      words.push_back("--" + option.name + (value->empty() ? "" : "=" + *value));
  }
  return words;
}

}  // namespace

std::vector<Option> WithSiteOptions(std::vector<Option> own) {
  own.insert(own.begin(),
             {"site", "FILE", "a site file or a built-in profile (default: the job's, else cpu)"});
  std::ranges::copy(OptionsOfRun(), std::back_inserter(own));
  return own;
}

SlurmJob ReadSlurmJob(const CommandLine& line, const std::string& template_name) {
  const Job written = FileJob(line);
  SlurmJob job;
  job.file = line.Operand("JOB.yaml");
  job.instruction_list = written.instruction_list;
  job.options = WordsForRun(line);
  if (line.Count("threads", kMostThreads)) job.threads = line.Required("threads");
  job.site = ChooseSite(line.Text("site").value_or(""), job.file);
  if (!job.site.models.empty() && !line.Has("models"))
    job.options.push_back("--models=" + job.site.models.native());
  if (template_name == "server") {
    if (!job.site.server) job.site.server.emplace();
    if (written.llm.empty() && !line.Has("llm") && !line.Has("llm-url"))
      job.options.emplace_back("--llm=local");
  }

  const DescribeStages describe = [&](const std::vector<std::string>& stages) {
    std::vector<std::string> words = job.options;
    if (!stages.empty()) words.push_back(fmt::format("--stages={}", fmt::join(stages, ",")));
    return MakeSpec(CommandLine(OptionsOfRun(), words), written);
  };
  job.spec = line.Has("stages") ? describe({line.Required("stages")}) : describe({});
  if (template_name.empty()) {
    job.steps = PlanSteps(job, describe);
  } else {
    job.steps = {PlanTemplateStep(job, template_name, describe)};
    job.spec = describe(job.steps.front().stages);
  }
  return job;
}

}  // namespace cineloom
