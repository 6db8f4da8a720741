#pragma once

#include <string>

#include "bench/benchmark.h"

namespace cineloom::refinecut {

inline constexpr const char* kPlanner = "plan";

// Runs one task's loop. The input is Packed, and has the "task", with its "patches", or a "prompt"
// for the model, or neither for the solver. The output is its Packed record for scores.json.
std::string RunTask(const std::string& input, const Workbench& bench);

}  // namespace cineloom::refinecut
