#pragma once

#include <string>
#include <vector>

#include "cli/command_line.h"
#include "weights/toolkit.h"

namespace cineloom {

// --models, --model and --ocr.
std::vector<Option> ToolkitOptions();

// Those of a job that only plans: --profile, --models and --model.
std::vector<Option> PlanningToolkitOptions();

// Reads those options and CINELOOM_MODELS. An empty `profile` is the default. Checks the names of
// the profile and the models, but looks for no weights.
ToolkitRequest ReadToolkitRequest(const CommandLine& line, const std::string& profile);

}  // namespace cineloom
