#include "base/files.h"
#include "cli/batch.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

Job CineBenchJob(const CommandLine& line) {
  constexpr int kMostSeed = 9999;
  if (const std::string& name = line.Operand("BENCHMARK"); name != "cinebench")
    FailUsage("there is no benchmark " + QuoteValue(name) + "; there is cinebench");
  if (line.Has("estimate")) FailUsage("the judge's cost cannot be estimated; give it a --budget");
  Job job;
  job.archives = line.Required("archives");
  ScoreRequest& score = job.study.score.emplace();
  score.edits = line.Required("edits");
  score.out = line.Required("out");
  score.seed = line.Count("seed", kMostSeed).value_or(score.seed);
  if (!IsFolder(score.edits))
    FailUsage(Printable(score.edits) + " is not a folder; give the one that holds ID/result.json");
  score.answers = ReadTaskFile(line.Required("instructions"));
  return job;
}

}  // namespace

Command ScoreCommand() {
  return BatchCommand(
      {"score",
       "cinebench --instructions FILE --edits EDITS --archives ARCHIVES --out SCORES",
       "measure edits against reference cuts; a language model adds CQ",
       {{"instructions", "FILE", "the instructions, with feasible, reference and tags"},
        {"edits", "EDITS", "the folder that holds ID/result.json, from any system"},
        {"archives", "ARCHIVES", "the archives, whose shots are compared"},
        {"out", "SCORES", "the folder for the scores"},
        {"seed", "N", "of the bootstrap intervals (default: 1)"}},
       {}},
      CineBenchJob);
}

}  // namespace cineloom
