#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "pipeline/job_spec.h"
#include "slurm/site.h"

namespace cineloom {

// One Slurm job of a chain.
struct JobStep {
  std::vector<std::string> stages;
  SiteSettings settings;
  // Whether it starts the site's model server.
  bool serves = false;
  // The name of its template.
  std::string kind;
  // Where it leaves status.json.
  std::filesystem::path output;
};

// A job file as it will run on a site.
struct SlurmJob {
  std::filesystem::path file;
  // Empty if it has none.
  std::filesystem::path instruction_list;
  // For `cineloom run`, but --stages and --threads.
  std::vector<std::string> options;
  std::string threads;
  Site site;
  JobSpec spec;
  std::vector<JobStep> steps;
};

// The job with only these stages.
using DescribeStages = std::function<JobSpec(const std::vector<std::string>&)>;

// The site's chain, without the steps that have no work, and with like neighbours as one.
std::vector<JobStep> PlanSteps(const SlurmJob& job, const DescribeStages& describe);

// The one step that the template `kind` runs under plain sbatch. Throws Error(kUsage).
JobStep PlanTemplateStep(const SlurmJob& job, const std::string& kind,
                         const DescribeStages& describe);

// The absolute path of the job's chief output folder, which gets the logs.
std::filesystem::path MainOutput(const JobSpec& spec);

// Whether it asks a server on loopback, for which the site's stands in.
bool AsksOwnServer(const JobSpec& spec);

}  // namespace cineloom
