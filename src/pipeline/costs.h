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

struct CostReport {
  // Over the output folder's whole life.
  Costs spent;
  Costs spent_now;
  std::optional<double> budget_usd;
  // What is still to spend; only with --estimate.
  std::optional<Costs> estimate;
};

// For people. Empty for a job that neither spent nor estimated.
std::string FormatCosts(const CostReport& report);

// Adds `cost`, and perhaps `estimate`, to the content of status.json.
void AddCostsToStatus(const CostReport& report, nlohmann::ordered_json& status);

}  // namespace cineloom
