#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "inputs/job_study.h"
#include "schema/job.pb.h"
#include "schema/llm.pb.h"
#include "schema/stages.h"
#include "weights/toolkit.h"

namespace cineloom {

class Benchmark;

// What to do, whether a command line or a job file asked for it.
struct JobSpec {
  // Films, folders of films, lists of films, and archives. Empty when there is nothing to analyse.
  std::vector<std::filesystem::path> films;
  // More folders to search for their subtitles.
  std::vector<std::filesystem::path> subtitles;
  // For the films whose entry in a film list does not say.
  TrackChoices tracks;
  // Where to look for films that are no longer where their archives say.
  std::vector<std::filesystem::path> film_folders;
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
  // Tries again what was set aside for crashing or hanging.
  bool retry_failed = false;
  // A unit hangs if it gives no sign of life for so long.
  double unit_timeout_seconds = 1800;
  // The editor's settings, by name.
  std::map<std::string, std::string> editor;
  bool preview = false;
  StudyRequest study;
  // That of `study`, with its inputs read. Its output folder is `edits`.
  std::shared_ptr<Benchmark> benchmark;
  Method method;
  // Which repeat of an experiment this is, from 0. It changes the models' seeds.
  int repeat = 0;
  Reasoner reasoner;
  std::optional<double> budget_usd;
  // The archives are the job's own, so what they have cost counts against the budget too.
  bool owns_archives = false;
  // The stages that cost nothing run, and the others are only counted.
  bool estimate = false;
  // What was chosen for the user, to be shown and recorded.
  std::vector<std::string> notes;

  bool ReadsFilms() const {
    return stages.contains(kProbeStage) || stages.contains(kListenStage) ||
           stages.contains(kLinkStage);
  }

  // In an estimate, only what a model would be paid for.
  bool Compiles() const {
    return !instructions.empty() &&
           (!estimate || AsksModelTo(kPlanStage) || (DerivesArchives() && AsksModels()));
  }

  bool Scores() const { return study.score && stages.contains(kScoreStage) && !estimate; }

  bool RunsBenchmark() const {
    return !study.benchmark.name.empty() && stages.contains(kScoreStage);
  }

  // Whether it writes archives for its variants.
  bool DerivesArchives() const {
    return !instructions.empty() &&
           std::ranges::any_of(study.variants, &MethodVariant::HasOwnMemory);
  }

  bool Replays() const {
    return !reasoner.servers().empty() && reasoner.servers().begin()->second.replay();
  }

  // Whether the stage runs, and a language model does its work.
  bool AsksModelTo(std::string_view stage) const {
    return stages.contains(stage) && reasoner.servers().contains(std::string(stage));
  }

  // In the analysis.
  bool AsksModels() const { return AsksModelTo(kDescribeStage) || AsksModelTo(kNarrateStage); }
};

}  // namespace cineloom
