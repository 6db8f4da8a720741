#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "schema/job.pb.h"
#include "schema/llm.pb.h"
#include "schema/stages.h"
#include "weights/toolkit.h"

namespace cineloom {

// What to do, whether a command line or a job file asked for it.
struct JobSpec {
  // Films, folders of films, lists of films, and archives. Empty when there is nothing to analyse.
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
  Method method;
  Reasoner reasoner;
  std::optional<double> budget_usd;
  // The stages that cost nothing run, and the others are only counted.
  bool estimate = false;
  // What was chosen for the user, to be shown and recorded.
  std::vector<std::string> notes;

  bool ReadsFilms() const {
    return stages.contains(kProbeStage) || stages.contains(kListenStage) ||
           stages.contains(kLinkStage);
  }

  bool Replays() const { return AsksModels() && reasoner.servers().begin()->second.replay(); }

  bool AsksModels() const {
    return !reasoner.servers().empty() &&
           (stages.contains(kDescribeStage) || stages.contains(kNarrateStage));
  }
};

}  // namespace cineloom
