#include <algorithm>
#include <iostream>
#include <limits>

#include "base/exit_code.h"
#include "cli/command.h"
#include "cli/editor_options.h"
#include "cli/films_option.h"
#include "cli/reasoner_options.h"
#include "cli/toolkit_options.h"
#include "cluster/placement.h"
#include "inputs/instruction_file.h"
#include "inputs/job_file.h"
#include "pipeline/revise.h"
#include "text/strings.h"

namespace cineloom {
namespace {

int Revise(const CommandLine& line, const std::vector<std::string>& /*arguments*/) {
  if (FindPlacement().rank != 0) return kExitDone;
  const std::vector<std::string>& words = line.operands();
  if (words.empty() || words.size() > 2)
    FailUsage("give EDITS/ID, and put a follow-up with spaces in quotes; see --help");
  RevisionRequest request;
  request.edit = words[0];
  if (words.size() == 2) request.follow_up = MakeInstruction(words[1], "").text();
  request.patch = line.Text("patch").value_or("");
  request.restore = line.Count("restore", std::numeric_limits<int>::max());

  JobSpec& spec = request.spec;
  ReadEditorOptions(line, Job(), spec);
  const std::array ways = {words.size() == 2 || !spec.editor.empty(), line.Has("patch"),
                           line.Has("restore")};
  if (std::ranges::count(ways, true) != 1)
    FailUsage("give one of a follow-up (or the editor's flags), --patch FILE and --restore N");
  spec.archives = line.Text("archives").value_or("");
  spec.film_folders = ReadFilmFolders(line);
  spec.instructions.emplace_back();
  spec.stages.emplace(kPlanStage);
  if (!line.Has("plan-only")) spec.stages.emplace(kRenderStage);
  ReadReasonerOptions(line, Job(), spec);
  spec.weights = ReadToolkitRequest(line, AsciiLower(line.Text("profile").value_or("")));
  std::cout << ReviseEdit(std::move(request));
  return kExitDone;
}

}  // namespace

Command ReviseCommand() {
  std::vector<Option> options = {
      {"patch", "FILE", "a JSON Patch for timeline.json"},
      {"restore", "N", "make a new version that equals version N; the first is 1"},
      {"archives", "FOLDER", "where the edit's archives are, if they have moved"},
      FilmsOption(),
      {"plan-only", "", "change the timeline, and render nothing"}};
  for (const std::vector<Option>& more :
       {EditorOptions(), PlanningToolkitOptions(), ReasonerOptions()}) {
    options.insert(options.end(), more.begin(), more.end());
  }
  std::erase_if(options, [](const Option& option) { return option.name == "estimate"; });
  return {"revise", "EDITS/ID (\"FOLLOW-UP\" | --patch FILE | --restore N)",
          "change an edit, and render it again", std::move(options), Revise};
}

}  // namespace cineloom
