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
namespace {

namespace fs = std::filesystem;

// 0 if it is locked. Anything but EWOULDBLOCK means that the file system has no locks.
int LockError(int file, int kind) { return flock(file, kind | LOCK_NB) == 0 ? 0 : errno; }

}  // namespace

fs::path WorkFolder(const fs::path& output) { return output / ".cineloom"; }

fs::path RepliesFolder(const fs::path& output) { return output / "replies"; }

fs::path LeaseOf(const fs::path& output) { return WorkFolder(output) / "lease"; }

bool IsHeldByAJob(const fs::path& output) {
  const int lock = open((WorkFolder(output) / "lock").c_str(), O_RDONLY | O_CLOEXEC);
  if (lock < 0) return false;
  const int refusal = LockError(lock, LOCK_SH);
  close(lock);
  return refusal == EWOULDBLOCK || Lease::IsFresh(LeaseOf(output), /*locks_work=*/refusal == 0);
}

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
  bool told = false;
  const auto wait = [&] {
    if (!std::exchange(told, true))
      Log("waiting for another job that is writing to " + Printable(path_));
    if (StopSignalled()) {
      close(lock_);
      throw Error(ErrorKind::kStopped, "stopped while waiting for " + Printable(path_));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  };
  int refusal = LockError(lock_, LOCK_EX);
  for (; refusal == EWOULDBLOCK; refusal = LockError(lock_, LOCK_EX)) wait();
  const bool last_job_died = FileExists(LeaseOf(path_));
  lease_.emplace(LeaseOf(path_), /*locks_work=*/refusal == 0, wait);
  RemovePendingFiles(path_);
  if (last_job_died) RemoveLeftovers();
}

void OutputFolder::RemoveLeftovers() const {
  RemovePendingFiles(path_);
  for (const fs::path& inner : ListFolder(path_)) {
    // One with a work folder is another job's.
    if (!IsFolder(WorkFolder(inner)) && access(inner.c_str(), R_OK | W_OK) == 0)
      RemovePendingFiles(inner);
  }
  std::error_code error;
  for (fs::recursive_directory_iterator entry(WorkFolder(path_), error), end;
       !error && entry != end; entry.increment(error)) {
    RemovePendingFiles(entry->path());
  }
}

OutputFolder::~OutputFolder() {
  lease_.reset();
  close(lock_);
}

void OutputFolder::WriteStatus(std::string_view json) const {
  PublishFile(path_ / "status.json", json);
}

}  // namespace cineloom
