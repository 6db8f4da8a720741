#pragma once

#include <filesystem>
#include <map>
#include <string_view>

namespace cineloom {

// The folder slurm/ and what its scripts need, by their paths in the project.
const std::map<std::string_view, std::string_view>& EmbeddedFiles();

// Those files in a temporary folder, for as long as this lives.
class UnpackedFiles {
 public:
  UnpackedFiles();
  UnpackedFiles(const UnpackedFiles&) = delete;
  UnpackedFiles& operator=(const UnpackedFiles&) = delete;
  ~UnpackedFiles();

  const std::filesystem::path& folder() const { return folder_; }

 private:
  std::filesystem::path folder_;
};

}  // namespace cineloom
