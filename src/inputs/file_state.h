#pragma once

#include <filesystem>
#include <string>

namespace cineloom {

// What the file system says of a file or folder, without its being opened.
struct FileState {
  // Changes whenever the content is written or replaced, even if its time is then put back, and
  // stays when a folder above it is renamed. Empty if there is no such file.
  std::string key;
  // False so soon after a change that another could still get the same time, and so the same key.
  bool settled = false;
};

FileState StateOfFile(const std::filesystem::path& path);

}  // namespace cineloom
