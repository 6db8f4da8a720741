#include "cluster/last_words.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <vector>

#include "cluster/fault_notes.h"

namespace cineloom {
namespace {

constexpr std::array kCrashSignals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

// A signal handler reads it, and so takes no lock. Units beyond its size leave no note.
std::array<std::atomic<LastWords*>, 4096> speakers;
std::mutex speakers_mutex;
thread_local const LastWords* own_speaker = nullptr;
std::array<struct sigaction, NSIG> earlier_actions;

// A thread whose stack has overflowed needs another for the handler.
struct SpareStack {
  SpareStack() {
    const stack_t stack{bytes.data(), 0, bytes.size()};
    sigaltstack(&stack, &earlier);
  }
  SpareStack(const SpareStack&) = delete;
  SpareStack& operator=(const SpareStack&) = delete;
  ~SpareStack() { sigaltstack(&earlier, nullptr); }

  std::vector<char> bytes = std::vector<char>(64 << 10);
  stack_t earlier{};
};

int64_t ResidentBytes() {
  int64_t pages = 0;
  int64_t resident = 0;
  int64_t shared = 0;
  std::ifstream("/proc/self/statm") >> pages >> resident >> shared;
  return (resident - shared) * sysconf(_SC_PAGESIZE);
}

}  // namespace

LastWords::LastWords(const Terms& terms)
    : folder_(std::filesystem::path(terms.note()).parent_path()),
      file_(terms.note()),
      alone_(terms.alone()) {
  if (file_.empty()) return;
  thread_local const SpareStack stack;
  own_speaker = this;
  const std::scoped_lock lock(speakers_mutex);
  for (int slot = 0; slot < std::ssize(speakers) && slot_ < 0; ++slot) {
    if (speakers[slot] == nullptr) speakers[slot_ = slot] = this;
  }
}

LastWords::~LastWords() {
  own_speaker = nullptr;
  if (slot_ < 0) return;
  const std::scoped_lock lock(speakers_mutex);
  speakers[slot_] = nullptr;
  if (!warned_) return;
  std::error_code ignored;
  if (size_before_ < 0) {
    std::filesystem::remove(file_, ignored);
  } else {
    std::filesystem::resize_file(file_, size_before_, ignored);
  }
}

void LastWords::Write(std::string_view line) const {
  AppendNote(folder_.c_str(), file_.c_str(), alone_, line);
}

void LastWords::OnCrash(int number) {
  if (own_speaker != nullptr) {
    own_speaker->Write(kCrashNote);
  } else {
    for (const std::atomic<LastWords*>& slot : speakers) {
      if (const LastWords* speaker = slot) speaker->Write(kCrashNote);
    }
  }
  sigaction(number, &earlier_actions[number], nullptr);
  (void)raise(number);
}

void LastWords::CatchCrashes() {
  struct sigaction action{};
  action.sa_handler = OnCrash;
  action.sa_flags = SA_ONSTACK;
  for (const int number : kCrashSignals) sigaction(number, &action, &earlier_actions[number]);
}

void LastWords::WatchMemory(int64_t share_bytes) {
  if (share_bytes <= 0 || ResidentBytes() <= share_bytes / 2) return;
  const std::scoped_lock lock(speakers_mutex);
  for (const std::atomic<LastWords*>& slot : speakers) {
    LastWords* speaker = slot;
    if (speaker == nullptr || speaker->warned_) continue;
    std::error_code absent;
    const uintmax_t size = std::filesystem::file_size(speaker->file_, absent);
    speaker->size_before_ = absent ? -1 : static_cast<int64_t>(size);
    speaker->warned_ = true;
    speaker->Write(kMemoryNote);
  }
}

}  // namespace cineloom
