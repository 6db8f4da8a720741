#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "schema/job.pb.h"
#include "weights/toolkit.h"

namespace cineloom {

// What to do, whether a command line or a job file asked for it.
struct JobSpec {
  // Films, folders of films, and lists of films. Empty when there is nothing to analyse.
  std::vector<std::filesystem::path> films;
  std::filesystem::path archives;
  ToolkitRequest weights;
  // Empty until the job has found them.
  Toolkit toolkit;
  // Empty when there is nothing to compile.
  std::vector<Instruction> instructions;
  std::filesystem::path edits;
  // The stages that may run.
  std::set<std::string, std::less<>> stages;
  bool replan = false;
  // What was chosen for the user, to be shown and recorded.
  std::vector<std::string> notes;
};

}  // namespace cineloom
