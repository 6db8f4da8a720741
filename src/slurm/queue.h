#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

// What has become of the Slurm jobs that write to an output folder.

namespace cineloom {

// Holds a folder for each submission, and these sort by time.
std::filesystem::path SubmissionsFolder(const std::filesystem::path& output);

// `steps` describes each of `ids` in a line.
void RecordSubmission(const std::filesystem::path& folder, const std::vector<std::string>& ids,
                      const std::vector<std::string>& steps);

// Those of the latest submission that are still waiting or running.
std::vector<std::string> LiveSlurmJobs(const std::filesystem::path& output);

// Adds `slurm` to what ReadJobStatus gave for these folders, which may be null. The state becomes
// `queued` while a job is yet to write, and `abandoned` if the last one ended without doing so.
void AddSlurmJobs(const std::vector<std::filesystem::path>& folders,
                  nlohmann::ordered_json& status);

// A line or two for each job of `slurm`.
std::string FormatSlurmJobs(const nlohmann::ordered_json& status);

}  // namespace cineloom
