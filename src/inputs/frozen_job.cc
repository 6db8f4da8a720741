#include "inputs/frozen_job.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/files.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

fs::path OriginLink(const fs::path& copy) { return copy.native() + ".origin"; }

}  // namespace

fs::path FreezeJob(const fs::path& job_file, const fs::path& instruction_list,
                   const fs::path& folder) {
  fs::path copy = folder / "job.yaml";
  PublishFile(copy, ReadFile(job_file));
  std::error_code error;
  fs::create_symlink(fs::absolute(JobOrigin(job_file)), OriginLink(copy), error);
  if (error) {
    throw Error(ErrorKind::kSystem, fmt::format("cannot make the link {}: {}",
                                                Printable(OriginLink(copy)), error.message()));
  }
  if (!instruction_list.empty()) PublishFile(FrozenInstructions(copy), ReadFile(instruction_list));
  return copy;
}

fs::path JobOrigin(const fs::path& job_file) {
  std::error_code not_frozen;
  const fs::path origin = fs::read_symlink(OriginLink(job_file), not_frozen);
  return not_frozen ? job_file : origin;
}

fs::path FrozenInstructions(const fs::path& job_file) {
  return JobOrigin(job_file) == job_file ? "" : job_file.native() + ".instructions";
}

}  // namespace cineloom
