#pragma once

#include <string>
#include <vector>

#include "cli/command_line.h"

// What submit and prepare share.

namespace cineloom {

struct SlurmJob;

// `own`, --site, and those of `run` that a job which may be requeued can take.
std::vector<Option> WithSiteOptions(std::vector<Option> own);

// With the name of a template, it has the one step that this runs under plain sbatch.
SlurmJob ReadSlurmJob(const CommandLine& line, const std::string& template_name = "");

}  // namespace cineloom
