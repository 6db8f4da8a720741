#include "pipeline/output_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <thread>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/progress.h"
#include "base/signals.h"

namespace cineloom {

namespace fs = std::filesystem;

fs::path WorkFolder(const fs::path& output) { return output / ".cineloom"; }

fs::path RepliesFolder(const fs::path& output) { return output / "replies"; }

OutputFolder::OutputFolder(fs::path path) : path_(std::move(path)) {
  std::error_code error;
  fs::create_directories(WorkFolder(path_), error);
  if (!error)
    lock_ = open((WorkFolder(path_) / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock_ < 0) {
    throw Error(ErrorKind::kUsage,
                fmt::format("cannot write to the folder {}: {}", Printable(path_),
                            error ? error.message() : SystemErrorText(errno)));
  }
  // Any other failure means that the file system has no locks, and the job goes on without one.
  for (bool told = false; flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
       told = true) {
    if (!told) Log("waiting for another job that is writing to " + Printable(path_));
    if (StopSignalled()) {
      close(lock_);
      throw Error(ErrorKind::kStopped, "stopped while waiting for " + Printable(path_));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  RemovePendingFiles(path_);
}

OutputFolder::~OutputFolder() { close(lock_); }

void OutputFolder::WriteStatus(std::string_view json) const {
  PublishFile(path_ / "status.json", json);
}

}  // namespace cineloom
