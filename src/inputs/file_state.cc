#include "inputs/file_state.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <chrono>

namespace cineloom {

FileState StateOfFile(const std::filesystem::path& path) {
  using std::chrono::milliseconds;
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) +
                       std::chrono::nanoseconds(status.st_ctim.tv_nsec);
  // Lustre keeps whole seconds, and FAT two.
  const milliseconds tick(status.st_ctim.tv_nsec == 0 ? 2000 : 20);
  const auto age = std::chrono::system_clock::now().time_since_epoch() - changed;
  // The device is left out: hosts that share a file system number it differently.
  return {fmt::format("{} {} {}.{} {}", status.st_size, status.st_ino, status.st_mtim.tv_sec,
                      status.st_mtim.tv_nsec, changed.count()),
          std::chrono::abs(age) > tick};
}

}  // namespace cineloom
