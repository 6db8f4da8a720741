#include <algorithm>
#include <filesystem>
#include <iterator>

#include "agents/editor_settings.h"
#include "base/files.h"
#include "cli/batch.h"
#include "cli/editor_options.h"
#include "cli/toolkit_options.h"
#include "cli/track_options.h"
#include "inputs/frozen_job.h"
#include "inputs/instruction_file.h"

namespace cineloom {
namespace {

std::vector<Option> WithAnalysisOptions(std::vector<Option> options) {
  options.push_back({"profile", "NAME", "fast (needs no weights), standard (the default) or full"});
  std::ranges::copy(ToolkitOptions(), std::back_inserter(options));
  std::ranges::copy(TrackOptions(), std::back_inserter(options));
  return options;
}

std::vector<Option> WithPlanningOptions(std::vector<Option> options) {
  std::ranges::copy(PlanningToolkitOptions(), std::back_inserter(options));
  return options;
}

std::vector<Option> WithEditorOptions(std::vector<Option> options) {
  std::ranges::copy(EditorOptions(), std::back_inserter(options));
  return options;
}

Option PlanOnlyOption() { return {"plan-only", "", "choose the clips, and render nothing"}; }
Option ReplanOption() { return {"replan", "", "plan again, and replace finished edits"}; }

Job AnalyzeJob(const CommandLine& line) {
  // With these, the archives themselves may be all that there is to work on.
  const bool on_archives = line.Has("llm") || line.Has("llm-url") || line.Has("stages");
  if (line.operands().empty() && !on_archives)
    FailUsage("give at least one film or folder; see --help");
  Job job;
  job.films.assign(line.operands().begin(), line.operands().end());
  job.archives = line.Required("out");
  if (job.films.empty()) job.films = {job.archives};
  return job;
}

Job CompileJob(const CommandLine& line) {
  Job job;
  job.archives = line.Operand("ARCHIVES");
  job.out = line.Required("out");
  if (line.Has("instruction") == line.Has("instructions")) {
    FailUsage("give either --instruction TEXT or --instructions FILE");
  }
  if (line.Has("instruction")) {
    job.instructions = {
        MakeInstruction(line.Required("instruction"), line.Text("id").value_or(""))};
  } else if (line.Has("id")) {
    FailUsage("--id goes with --instruction; a file of instructions has its own ids");
  } else {
    job.instructions = ReadInstructionFile(line.Required("instructions"));
  }
  return job;
}

}  // namespace

Job FileJob(const CommandLine& line) {
  const std::filesystem::path file = line.Operand("JOB.yaml");
  std::vector<std::string_view> editor_keys;
  std::ranges::transform(AllEditorSettings(), std::back_inserter(editor_keys),
                         &EditorSetting::name);
  Job job = ReadJobFile(file, editor_keys);
  if (!job.study.benchmark.name.empty()) return job;
  if (job.films.empty() && job.instructions.empty()) {
    if (job.archives.empty() || (job.llm.empty() && job.stages.empty()))
      FailUsage(Printable(file) + " names neither films nor instructions");
    job.films = {job.archives};
  }
  if (job.archives.empty()) job.archives = JobOrigin(file).parent_path() / "archives";
  if (job.out.empty()) job.out = JobOrigin(file).parent_path() / "edits";
  return job;
}

Command AnalyzeCommand() {
  return BatchCommand({"analyze",
                       "FILM_OR_FOLDER... --out ARCHIVES",
                       "watch films, and write an archive of each",
                       WithAnalysisOptions({{"out", "ARCHIVES", "the folder for the archives"}}),
                       {}},
                      AnalyzeJob);
}

Command CompileCommand() {
  return BatchCommand(
      {"compile",
       "ARCHIVES (--instruction TEXT [--id ID] | --instructions FILE) --out EDITS",
       "turn instructions into videos",
       WithEditorOptions(WithPlanningOptions(
           {{"instruction", "TEXT", "what to show"},
            {"id", "ID", "the edit's folder (default: made from the text)"},
            {"instructions", "FILE", "JSON Lines, JSON, CSV, or text with one a line"},
            {"out", "EDITS", "the folder for the edits"},
            PlanOnlyOption(),
            ReplanOption()})),
       {}},
      CompileJob);
}

Command RunCommand() {
  return BatchCommand(
      {"run",
       "JOB.yaml",
       "analyse, compile and score as a job file says",
       WithEditorOptions(WithAnalysisOptions(
           {PlanOnlyOption(), ReplanOption(), {"repeats", "N", "plan every instruction N times"}})),
       {}},
      FileJob);
}

}  // namespace cineloom
