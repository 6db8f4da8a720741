#include <algorithm>

#include "base/files.h"
#include "bench/benchmark.h"
#include "cli/batch.h"
#include "cli/toolkit_options.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

std::vector<Option> CineBenchOptions() {
  return {{"instructions", "FILE", "the instructions, with feasible, reference and tags"},
          {"edits", "EDITS", "the folder that holds ID/result.json, from any system"},
          {"archives", "ARCHIVES", "the archives, whose shots are compared"},
          {"seed", "N", "of the bootstrap intervals (default: 1)"}};
}

// Of every benchmark, each with the names of those that take it before its help.
std::vector<Option> OwnOptions() {
  std::vector<Option> all;
  const auto add = [&](const std::string& benchmark, Option option) {
    const auto known = std::ranges::find(all, option.name, &Option::name);
    option.help = benchmark + ": " + option.help;
    if (known == all.end()) {
      all.push_back(std::move(option));
    } else {
      known->help += "\n" + option.help;
    }
  };
  for (const Option& option : CineBenchOptions()) add("cinebench", option);
  for (const BenchmarkKind& kind : AllBenchmarks()) {
    for (const BenchmarkOption& option : kind.options)
      add(kind.name, {option.name, option.value_name, option.help});
  }
  return all;
}

std::filesystem::path ScoresFolder(const CommandLine& line) {
  if (line.Has("out") && line.Has("out-dir")) FailUsage("give either --out or --out-dir");
  return line.Required(line.Has("out-dir") ? "out-dir" : "out");
}

Job CineBenchJob(const CommandLine& line) {
  constexpr int kMostSeed = 9999;
  line.Operand("BENCHMARK");
  for (const Option& option : OwnOptions()) {
    if (line.Has(option.name) &&
        std::ranges::count(CineBenchOptions(), option.name, &Option::name) == 0)
      FailUsage("cinebench takes no --" + option.name + "; see --help");
  }
  if (line.Has("estimate")) FailUsage("the judge's cost cannot be estimated; give it a --budget");
  Job job;
  job.archives = line.Required("archives");
  ScoreRequest& score = job.study.score.emplace();
  score.edits = line.Required("edits");
  score.out = ScoresFolder(line);
  score.seed = line.Count("seed", kMostSeed).value_or(score.seed);
  if (!IsFolder(score.edits))
    FailUsage(Printable(score.edits) + " is not a folder; give the one that holds ID/result.json");
  score.answers = ReadTaskFile(line.Required("instructions"));
  return job;
}

Job ScoreJob(const CommandLine& line) {
  const std::vector<std::string>& operands = line.operands();
  if (operands.empty() || operands.front() == "cinebench") return CineBenchJob(line);
  const BenchmarkKind& kind = BenchmarkNamed(operands.front());
  const size_t most_operands = kind.operand.empty() ? 1 : 2;
  if (operands.size() > most_operands) {
    FailUsage(QuoteValue(operands[most_operands]) + " is not expected; write `cineloom score " +
              kind.name + " " + kind.usage + "`");
  }
  Job job;
  BenchmarkRequest& request = job.study.benchmark;
  request.name = kind.name;
  job.out = request.out = ScoresFolder(line);
  if (operands.size() > 1) request.settings.emplace_back(kind.operand, operands[1]);
  for (const Option& option : OwnOptions()) {
    if (line.Has(option.name))
      request.settings.emplace_back(option.name, line.Text(option.name).value_or(""));
  }
  return job;
}

}  // namespace

Command ScoreCommand() {
  std::string usage =
      "cinebench --instructions FILE --edits EDITS --archives ARCHIVES --out SCORES";
  for (const BenchmarkKind& kind : AllBenchmarks())
    usage += "\n       cineloom score " + kind.name + " " + kind.usage;
  std::vector<Option> options = OwnOptions();
  options.insert(options.begin(), {{"out", "SCORES", "the folder for the scores"},
                                   {"out-dir", "SCORES", "the same"}});
  for (Option& option : PlanningToolkitOptions()) {
    if (option.name == "profile") option.help = "fast uses no weights";
    options.push_back(std::move(option));
  }
  return BatchCommand({"score", usage, "score edits on a benchmark", options, {}}, ScoreJob);
}

}  // namespace cineloom
