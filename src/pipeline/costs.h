#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

namespace cineloom {

class Usage;

struct Cost {
  Cost() = default;
  explicit Cost(const Usage& usage);

  int64_t calls = 0;
  int64_t input_tokens = 0;
  int64_t output_tokens = 0;
  double usd = 0;
};

// By film or instruction.
using Costs = std::map<std::string, Cost>;

// Adds each item's cost to `total`, under its name with `prefix` before it.
void AddCosts(const Costs& more, const std::string& prefix, Costs& total);

// Assumed of an edit that is not planned yet, and whose instruction asks for no length.
inline constexpr double kUsualEditSeconds = 30;

struct ProjectedWork {
  // Films or edits: still to do, and finished.
  int items = 0;
  int done = 0;
  // Of film or video.
  double seconds = 0;
  double core_seconds = 0;
  double bytes = 0;
  // What that rests on: so many seconds of so many films.
  double timed_seconds = 0;
  int samples = 0;
};

// The time and disk that a job still needs.
struct Projection {
  ProjectedWork films;
  ProjectedWork edits;
  int edits_of_unknown_length = 0;
  // The most that one film needs until its archive is written.
  double scratch_bytes = 0;
  int cores_a_node = 1;
};

// "12.3 MB", in powers of 1000.
std::string FormatBytes(double bytes);

std::string FormatProjection(const Projection& projection);

struct CostReport {
  // Over the output folder's whole life.
  Costs spent;
  Costs spent_now;
  std::optional<double> budget_usd;
  // What is still to spend; only with --estimate.
  std::optional<Costs> estimate;
  std::optional<Projection> projection;
};

// For people. Empty for a job that neither spent nor estimated.
std::string FormatCosts(const CostReport& report);

// Adds `cost`, and perhaps `estimate`, to the content of status.json.
void AddCostsToStatus(const CostReport& report, nlohmann::ordered_json& status);

}  // namespace cineloom
