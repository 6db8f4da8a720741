#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "pipeline/lease.h"

namespace cineloom {

// Where an output folder keeps what is not for users.
std::filesystem::path WorkFolder(const std::filesystem::path& output);

// Where it keeps the replies of language models.
std::filesystem::path RepliesFolder(const std::filesystem::path& output);

// The file that is there while a job holds it.
std::filesystem::path LeaseOf(const std::filesystem::path& output);

// Whether a living job holds the folder.
bool IsHeldByAJob(const std::filesystem::path& output);

// A folder that this job alone writes to, for as long as this lives. A killed job leaves no lock.
class OutputFolder {
 public:
  // Makes the folder, and waits for any other job that holds it. Throws Error(kUsage) if it cannot
  // be written, and Error(kStopped) on a signal.
  explicit OutputFolder(std::filesystem::path path);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  const std::filesystem::path& path() const { return path_; }

  // Removes what killed processes were writing. It lists a folder for every film.
  void RemoveLeftovers() const;

  void WriteStatus(std::string_view json) const;

 private:
  std::filesystem::path path_;
  int lock_ = -1;
  std::optional<Lease> lease_;
};

}  // namespace cineloom
