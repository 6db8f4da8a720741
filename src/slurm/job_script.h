#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "slurm/slurm_job.h"

// The templates of slurm/, filled in.

namespace cineloom {

// Where a submitted job keeps its files. A script that is only shown has none.
struct SubmittedFiles {
  std::filesystem::path frozen_job;
  // Made by a step in which some items failed.
  std::filesystem::path failure_mark;
};

// Where `prepare` builds the MPI module for these settings; empty if they use the program's own.
std::filesystem::path SiteMpiModule(const SiteSettings& settings);

// Below, `step` is one of the job's.

std::vector<std::string> SbatchOptions(const SlurmJob& job, const JobStep& step,
                                       const SubmittedFiles& files = {});

// The step's shell variables, and the functions that read them.
std::string ShellSettings(const SlurmJob& job, const JobStep& step,
                          const SubmittedFiles& files = {});

std::string BatchScript(const SlurmJob& job, const JobStep& step, const SubmittedFiles& files = {});

}  // namespace cineloom
