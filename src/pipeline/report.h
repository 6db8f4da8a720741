#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "pipeline/costs.h"

namespace cineloom {

// How one film or instruction ended.
struct ItemReport {
  enum class State {
    kUnfinished,  // The job was stopped, or left out a stage.
    kMade,
    kKept,  // An earlier run made it.
    kRefused,
    kFailed,
  };

  std::string id;
  State state = State::kUnfinished;
  // What was made, from the output folder, and a few words on it or the reason for a refusal.
  std::filesystem::path output;
  std::string detail;
  std::vector<std::string> warnings;
  // An item that was made has some too, if a file that belongs to it could not be used.
  std::vector<std::string> failures;
};

// The analysis of a job's films, or the compiling of its instructions.
struct PhaseReport {
  std::filesystem::path folder;
  std::vector<ItemReport> items;
  // By stage.
  std::map<std::string, int> units_run;
  double seconds = 0;
  Costs estimate;
};

struct JobReport {
  struct Stop {
    // As status.json gives it.
    std::string state = "signal";
    std::string text = "Stopped by a signal. Run the same command to go on.";
  };

  // The phase that is running.
  struct Underway {
    // For one of its items.
    std::string noun;
    PhaseReport phase;
    double share_done = 0;
    std::optional<double> seconds_left;
    int units_running = 0;
  };

  // Where and when the job ran. Times are seconds since 1970.
  struct Venue {
    std::string host;
    std::string slurm_job;
    int ranks = 1;
    int threads = 1;
    int lost_ranks = 0;
    double started = 0;
    double updated = 0;
    std::string device;
  };

  Venue venue;
  std::optional<Underway> underway;
  std::optional<PhaseReport> films;
  std::optional<PhaseReport> edits;
  // The further phases of a job with variants or a judge, each with its name.
  std::vector<std::pair<std::string, PhaseReport>> parts;
  // For people.
  std::string scores;
  // Why the job could not go on after its analysis; empty if it could.
  std::string fault;
  std::vector<std::string> notes;
  // The notes that say what senses went without weights.
  std::vector<std::string> lacks;
  CostReport costs;
  // Why it ended early, if it did.
  std::optional<Stop> stop;

  bool GoesOn() const { return !stop && fault.empty(); }
  bool HasFailures() const;
};

// For people: what was made and where, and every failure with its cause.
std::string FormatSummary(const JobReport& report);

// The content of status.json.
std::string FormatStatus(const JobReport& report, std::string_view state);

}  // namespace cineloom
