#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "inputs/task_list.h"

// The keys of a job file that make it an experiment.

namespace cineloom {

inline constexpr int kMostRepeats = 100;

struct MethodVariant {
  // Of its folders, and for people.
  std::string name;
  std::string label;
  Method method;

  // Otherwise it plans from the full method's archives.
  bool HasOwnMemory() const { return method.no_dialogue_matching() || method.shots_only(); }
};

// The full method is the first.
std::vector<MethodVariant> AllVariants();

struct ScoreRequest {
  TaskList answers;
  // The edits, where they are not the job's own.
  std::filesystem::path edits;
  std::filesystem::path out;
  // An entry of the configuration, or "built-in" for none. Empty leaves it to the job's model.
  std::string judge;
  int seed = 1;
};

// A benchmark that brings its own inputs, and is the whole job.
struct BenchmarkRequest {
  // Empty if the job has none.
  std::string name;
  std::filesystem::path out;
  // The benchmark's own options, unchecked and as they were written in `job_file`, or else on the
  // command line.
  std::vector<std::pair<std::string, std::string>> settings;
  std::filesystem::path job_file;
};

struct StudyRequest {
  // Empty, or the full method and then the others.
  std::vector<MethodVariant> variants;
  int repeats = 1;
  std::optional<ScoreRequest> score;
  BenchmarkRequest benchmark;
};

// Reads `variants`, `repeats` and `score` of the job file `path`, and leaves the answers empty.
StudyRequest ReadStudyKeys(const TextFile& file, const std::filesystem::path& path,
                           const InputFields& fields);

}  // namespace cineloom
