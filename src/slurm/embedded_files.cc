#include "slurm/embedded_files.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <string>

#include "base/environment.h"
#include "base/error.h"
#include "base/files.h"

namespace cineloom {

const std::map<std::string_view, std::string_view>& EmbeddedFiles() {
  static const std::map<std::string_view, std::string_view> files{
#include "slurm.inc"
  };
  return files;
}

UnpackedFiles::UnpackedFiles() {
  const std::string chosen = EnvironmentVariable("TMPDIR");
  const std::string parent = IsFolder(chosen) ? chosen : "/tmp";
  const auto failure = [&] {
    return Error(ErrorKind::kSystem, fmt::format("cannot write to {}: {}; set TMPDIR",
                                                 Printable(parent), SystemErrorText(errno)));
  };
  std::string name = parent + "/cineloom-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw failure();
  folder_ = name;
  for (const auto& [path, text] : EmbeddedFiles()) {
    MakeFolders((folder_ / path).parent_path());
    if (!(std::ofstream(folder_ / path) << text << std::flush)) throw failure();
  }
}

UnpackedFiles::~UnpackedFiles() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

}  // namespace cineloom
