#include "base/installation.h"

namespace cineloom {

std::filesystem::path InstalledFile(const std::filesystem::path& name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / name;
}

std::filesystem::path OwnMpirun() { return InstalledFile("libexec/mpirun"); }

}  // namespace cineloom
