#include <iostream>

#include "base/exit_code.h"
#include "base/files.h"
#include "bench/cinebench_report.h"
#include "cli/command.h"
#include "cluster/placement.h"
#include "inputs/task_list.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

int Score(const CommandLine& line, const std::vector<std::string>& /*arguments*/) {
  if (const std::string& name = line.Operand("BENCHMARK"); name != "cinebench")
    FailUsage("there is no benchmark " + QuoteValue(name) + "; there is cinebench");
  if (FindPlacement().rank != 0) return kExitDone;
  for (const char* option : {"edits", "archives"}) {
    if (!IsFolder(line.Required(option))) FailUsage(line.Required(option) + " is not a folder");
  }
  const cinebench::KnownFilms films = cinebench::FilmsOfArchives(line.Required("archives"));
  const std::vector<cinebench::Task> tasks =
      cinebench::ResolveTasks(ReadTaskFile(line.Required("instructions")), films);
  std::cout << cinebench::WriteScores(cinebench::MarkEdits(tasks, films, line.Required("edits")),
                                      {}, line.Required("out"));
  return kExitDone;
}

}  // namespace

Command ScoreCommand() {
  return {"score",
          "cinebench --instructions FILE --edits EDITS --archives ARCHIVES --out SCORES",
          "measure edits against reference cuts",
          {{"instructions", "FILE", "the instructions, with feasible, reference and tags"},
           {"edits", "EDITS", "the folder that holds ID/result.json, from any system"},
           {"archives", "ARCHIVES", "the archives, whose shots are compared"},
           {"out", "SCORES", "the folder for the scores"}},
          Score};
}

}  // namespace cineloom
