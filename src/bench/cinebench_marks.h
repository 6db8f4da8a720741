#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bench/cinebench_tasks.h"

namespace cineloom::cinebench {

// How far an edit's shots are those of its reference.
struct Agreement {
  // Each shot counts once.
  int output_shots = 0;
  int reference_shots = 0;
  int shared_shots = 0;
  // From 0 to 1.
  double precision = 0;
  double recall = 0;
  double f1 = 0;
  double tcs = 0;
};

Agreement CompareShots(const std::vector<ShotUse>& output, const std::vector<ShotUse>& reference);

// What the judge model made of a video.
struct Judgement {
  enum class Kind { kNotAsked, kNoVideo, kInvalid, kValid };

  Kind kind = Kind::kNotAsked;
  int score = 0;
  // The judge's reason, or why there is no score.
  std::string note;
};

// How a system did on one task.
struct Mark {
  enum class Status { kCompiled, kRefused, kError };

  // It outlives this.
  const Task* task = nullptr;
  Status status = Status::kError;
  // Of a refusal or an error.
  std::string reason;
  // Only for a possible task.
  Agreement agreement;
  Judgement judgement;
  // As its result states it, if it does.
  double cost_usd = 0;
};

using Marks = std::vector<Mark>;

// Reads EDITS/ID/result.json for each task. Whatever is wrong with one is that task's error.
Marks MarkEdits(const std::vector<Task>& tasks, const KnownFilms& films,
                const std::filesystem::path& edits);

}  // namespace cineloom::cinebench
