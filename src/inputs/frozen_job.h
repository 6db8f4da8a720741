#pragma once

#include <filesystem>

// A frozen job is an exact copy of a job file and of its list of instructions. A link beside it
// leads to the original, which its paths stay relative to.

namespace cineloom {

// Returns the copy, in `folder`. `instruction_list` may be empty.
std::filesystem::path FreezeJob(const std::filesystem::path& job_file,
                                const std::filesystem::path& instruction_list,
                                const std::filesystem::path& folder);

// Where the job file was written, which is `job_file` unless that is frozen. It may be gone.
std::filesystem::path JobOrigin(const std::filesystem::path& job_file);

// Empty unless the job is frozen.
std::filesystem::path FrozenInstructions(const std::filesystem::path& job_file);

}  // namespace cineloom
