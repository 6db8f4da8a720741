#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "pipeline/job_spec.h"

namespace cineloom {

// Has a follow-up or editor's settings, or else a patch, or else a version to restore.
struct RevisionRequest {
  std::filesystem::path edit;
  std::string follow_up;
  std::filesystem::path patch;
  std::optional<int> restore;
  // The reasoner, weights, stages and editor's settings. Its archives, if any, override the edit's.
  JobSpec spec;
};

// Makes the edit's next version, and its files. Unless that succeeds, every file of the edit stays
// as it was. Returns what to tell the user: what was done, or why it was refused.
std::string ReviseEdit(RevisionRequest request);

}  // namespace cineloom
