#pragma once

#include <filesystem>
#include <list>
#include <optional>
#include <string_view>

#include "cluster/trace.h"
#include "pipeline/output_folder.h"
#include "pipeline/report.h"

namespace cineloom {

class Coordinator;
class Phase;
class Spending;
struct JobSpec;

// This process's, from now.
JobReport::Venue VenueOf(int ranks, int threads);

// Runs a job's phases on its ranks, and keeps status.json and trace.json in its output folders up
// to date. Its arguments must outlive it.
class Foreman {
 public:
  Foreman(Coordinator& coordinator, const JobSpec& spec, const std::list<OutputFolder>& outputs,
          Spending& spending, JobReport& report);

  void Begin();

  // `folder` pays, if the phase `asks` a model.
  PhaseReport Run(Phase& phase, const std::filesystem::path& folder, bool asks);

  void End();

 private:
  void WriteStatus(std::string_view state);
  void TellProgress(const Phase& phase, int units_running);

  Coordinator& coordinator_;
  const JobSpec& spec_;
  const std::list<OutputFolder>& outputs_;
  Spending& spending_;
  JobReport& report_;
  std::optional<Trace> trace_;
};

}  // namespace cineloom
