// Preloaded by the tests of faults. It misbehaves as a bad film could make a decoder do, whenever
// the process opens a path that holds SABOTAGE_PATH. SABOTAGE says how: crash, hang or die.

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <string_view>

namespace {

void Misbehave(std::string_view how) {
  while (how == "hang") pause();
  (void)raise(how == "crash" ? SIGSEGV : SIGKILL);
}

int Open(const char* path, int flags, mode_t mode) {
  const char* bait = secure_getenv("SABOTAGE_PATH");
  if (bait != nullptr && std::string_view(path).find(bait) != std::string_view::npos &&
      (flags & O_CREAT) == 0 && syscall(SYS_gettid) != getpid()) {
    Misbehave(secure_getenv("SABOTAGE"));
  }
  return openat(AT_FDCWD, path, flags, mode);
}

}  // namespace

extern "C" int SabotagedOpen(const char* path, int flags, mode_t mode) asm("open");
extern "C" int SabotagedOpen64(const char* path, int flags, mode_t mode) asm("open64");

int SabotagedOpen(const char* path, int flags, mode_t mode) { return Open(path, flags, mode); }
int SabotagedOpen64(const char* path, int flags, mode_t mode) { return Open(path, flags, mode); }
