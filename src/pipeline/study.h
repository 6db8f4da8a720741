#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "bench/cinebench_comparison.h"
#include "pipeline/film_search.h"
#include "pipeline/phase.h"

namespace cineloom {

struct JobSpec;
struct MethodVariant;
struct ScoreRequest;
class Spending;

// Runs a phase to its end, or until the job stops. `folder` pays, if the phase `asks` a model.
using PhaseRunner =
    std::function<PhaseReport(Phase& phase, const std::filesystem::path& folder, bool asks)>;

// Throws Error(kUsage) with all that is wrong with the job's answers, as far as its archives and
// the headers of the films that have none yet can show.
void CheckAnswersEarly(const JobSpec& spec, std::vector<FoundFilm> films);

// A job's phases in their order, with its variants, repeats and scores if it has any.
// It lives on rank 0, and its arguments must outlive it.
class Study {
 public:
  Study(JobSpec& spec, Spending& spending, JobReport& report, PhaseRunner run);

  // Before anything is spent: counts all its folders towards the budget.
  void IncludeFolders();

  // Then checks the servers that only it will ask. Throws Error(kUsage).
  void CheckServers();

  // Analyses, compiles and scores. `crew` says on what, for the log.
  void Run(std::vector<FoundFilm> films, const std::string& crew);

 private:
  // Analyses the films. With answers, those are checked against the archives before a model is
  // asked; any faults go into the report.
  void Analyse(std::vector<FoundFilm> films);
  void IndexCorpus();

  // With variants, makes each one's memory, and its edits as often as the job repeats them.
  void Compile();

  void Score();
  void PrepareBenchmark();
  void RunBenchmark(const std::string& crew);
  bool CheckAnswers();
  void CompileVariants();
  bool DeriveMemory(const MethodVariant& variant);
  bool TellMemory(const MethodVariant& variant, const std::vector<FoundFilm>& films, bool by_model);
  cinebench::Marks MarkRun(const std::vector<cinebench::Task>& tasks,
                           const cinebench::KnownFilms& films, const std::filesystem::path& edits,
                           const std::string& name);
  void Note(std::string note);

  // Gives whether every item was done.
  bool RunPart(std::string name, Phase& phase, const std::filesystem::path& folder, bool asks);

  JobSpec& spec_;
  Spending& spending_;
  JobReport& report_;
  PhaseRunner run_;
  // Null for a job without answers.
  const ScoreRequest* score_;
  std::vector<std::string> benchmark_ids_;
};

}  // namespace cineloom
