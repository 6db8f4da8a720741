#pragma once

#include <functional>

#include "cli/command.h"
#include "inputs/job_file.h"

// What analyze, compile and run share. Each only says which Job its command line stands for.

namespace cineloom {

struct JobSpec;

// The job of `run`, whose operand is a job file.
Job FileJob(const CommandLine& line);

// The command line overrules the job.
JobSpec MakeSpec(const CommandLine& line, const Job& job);

// Adds the options and behaviour of every batch command to `command`.
Command BatchCommand(Command command, std::function<Job(const CommandLine&)> read_job);

}  // namespace cineloom
