#pragma once

#include "cli/command_line.h"

namespace cineloom {

struct Job;
struct JobSpec;
struct ReasonerRequest;

// Fills in the variants, the repeats and the scores' folder.
void ReadStudyOptions(const CommandLine& line, const Job& job, JobSpec& spec);

// Leaves in `spec` the judge's server if there will be videos to judge, and checks that the
// variants have the models that they need. `spec` has its stages, and every server of `request`.
// A benchmark with inputs of its own is opened here, and keeps only its agent's server.
void ChooseStudyServers(ReasonerRequest request, JobSpec& spec);

}  // namespace cineloom
