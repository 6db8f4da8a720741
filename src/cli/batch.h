#pragma once

#include <functional>

#include "cli/command.h"
#include "inputs/job_file.h"

// What analyze, compile and run share. Each only says which Job its command line stands for.

namespace cineloom {

// Adds the options and behaviour of every batch command to `command`.
Command BatchCommand(Command command, std::function<Job(const CommandLine&)> read_job);

}  // namespace cineloom
