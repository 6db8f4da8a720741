#pragma once

#include <vector>

#include "cli/command_line.h"

namespace cineloom {

struct Job;
struct JobSpec;

// Those that choose language models and limit their cost.
std::vector<Option> ReasonerOptions();

// The command line overrules the job file. `spec` has its films, instructions and stages.
void ReadReasonerOptions(const CommandLine& line, const Job& job, JobSpec& spec);

}  // namespace cineloom
