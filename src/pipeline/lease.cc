#include "pipeline/lease.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <fstream>
#include <mutex>
#include <random>
#include <utility>

#include "base/files.h"
#include "base/progress.h"
#include "cluster/placement.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds kRenewal{2};
constexpr std::chrono::seconds kLapse{30};
// One that is this old has lapsed whatever the clocks' difference, and need not be watched.
constexpr std::chrono::minutes kLongAgo{10};

// Each call opens the file anew, which makes NFS ask its server.
std::string LeaseText(const fs::path& path) {
  std::string line;
  std::ifstream file(path);
  std::getline(file, line);
  return line;
}

// A file without text was being made, or the disk was full.
bool IsLockedOut(const std::string& text, bool locks_work) {
  return locks_work && (text.empty() || text.starts_with(KernelIdentity() + " "));
}

bool IsOlderThan(const fs::path& path, std::chrono::seconds age) {
  std::error_code absent;
  const fs::file_time_type written = fs::last_write_time(path, absent);
  return absent || fs::file_time_type::clock::now() - written > age;
}

}  // namespace

Lease::Lease(fs::path path, bool locks_work, const std::function<void()>& wait)
    : path_(std::move(path)),
      holder_(fmt::format("{} {} {} {:08x} ", KernelIdentity(), HostName(), getpid(),
                          std::random_device()())) {
  std::string seen;
  auto changed = std::chrono::steady_clock::now();
  while (!Create()) {
    const std::string text = LeaseText(path_);
    const auto now = std::chrono::steady_clock::now();
    const bool was_watched = !seen.empty();
    if (std::exchange(seen, text) != text) changed = now;
    if (!IsLockedOut(text, locks_work) && now - changed <= kLapse &&
        (was_watched || !IsOlderThan(path_, kLongAgo))) {
      wait();
    } else if (unlink(path_.c_str()) != 0 && errno != ENOENT) {
      return;
    } else {
      changed = now;
    }
  }
  renewer_ = std::jthread([this](const std::stop_token& quit) { Renew(quit); });
}

Lease::~Lease() {
  renewer_ = {};
  const std::string text = LeaseText(path_);
  if (text.empty() || text.starts_with(holder_)) unlink(path_.c_str());
}

// False only if there is another's. After any other fault, the job goes on without.
bool Lease::Create() {
  const int file = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (file < 0) return errno != EEXIST;
  [[maybe_unused]] const ssize_t written = write(file, holder_.data(), holder_.size());
  close(file);
  return true;
}

void Lease::Renew(const std::stop_token& quit) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any woken;
  for (int beat = 0; !woken.wait_for(lock, quit, kRenewal, [&] { return quit.stop_requested(); });
       ++beat) {
    const std::string text = LeaseText(path_);
    if (!text.empty() && !text.starts_with(holder_)) {
      Log(fmt::format("stopping, as another job has taken {}",
                      Printable(path_.parent_path().parent_path())));
      kill(getpid(), SIGUSR1);
      return;
    }
    std::fstream(path_, std::ios::in | std::ios::out) << holder_ << beat;
  }
}

bool Lease::IsFresh(const fs::path& path, bool locks_work) {
  return !IsLockedOut(LeaseText(path), locks_work) && !IsOlderThan(path, 2 * kLapse);
}

}  // namespace cineloom
