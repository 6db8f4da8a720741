#include "net/part_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/progress.h"
#include "net/retries.h"

namespace cineloom {

PartFile::PartFile(std::filesystem::path target)
    : target_(std::move(target)), path_(target_.native() + ".part") {
  constexpr double kPollSeconds = 0.1;
  MakeFolders(target_.parent_path());
  while (!TryToHold()) {
    if (waited_seconds_ == 0) {
      Log("waiting for another job, which is fetching " + Printable(target_.filename()));
    }
    Pause(kPollSeconds);
    waited_seconds_ += kPollSeconds;
  }
}

PartFile::~PartFile() {
  if (!path_.empty() && (size_ == 0 || !shared_)) unlink(path_.c_str());
  close(descriptor_);
}

bool PartFile::TryToHold() {
  constexpr int kFlags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC;
  descriptor_ = open(path_.c_str(), kFlags, 0666);
  if (descriptor_ < 0) Fail(errno);
  const int code = flock(descriptor_, LOCK_EX | LOCK_NB) == 0 ? 0 : errno;
  // The last holder may have renamed or removed the file between our opening and our locking.
  struct stat held{};
  struct stat named{};
  if (code == 0 && fstat(descriptor_, &held) == 0 && stat(path_.c_str(), &named) == 0 &&
      held.st_ino == named.st_ino) {
    size_ = held.st_size;
    return true;
  }
  close(descriptor_);
  if (code == 0 || code == EWOULDBLOCK) return false;

  // Some cluster file systems have no locks. There each process fetches a copy of its own.
  if (stat(path_.c_str(), &named) == 0 && named.st_size == 0) unlink(path_.c_str());
  shared_ = false;
  path_ = PendingFile(target_).path();
  descriptor_ = open(path_.c_str(), kFlags, 0666);
  if (descriptor_ < 0) Fail(errno);
  return true;
}

void PartFile::Append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) Fail(errno);
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
    size_ += std::max<ssize_t>(count, 0);
  }
}

void PartFile::Clear() {
  if (ftruncate(descriptor_, 0) != 0) Fail(errno);
  size_ = 0;
}

void PartFile::Publish() {
  if (fsync(descriptor_) != 0 || rename(path_.c_str(), target_.c_str()) != 0) Fail(errno);
  path_.clear();
}

void PartFile::Fail(int code) const {
  throw Error(ErrorKind::kSystem,
              fmt::format("cannot write {}: {}", Printable(target_), SystemErrorText(code)));
}

}  // namespace cineloom
