#include "base/signals.h"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace cineloom {
namespace {

std::atomic<bool> signalled = false;

}  // namespace

void CatchStopSignals() {
  struct sigaction action{};
  action.sa_flags = SA_RESTART;
  action.sa_handler = [](int) { signalled = true; };
  for (const int number : {SIGINT, SIGTERM, SIGUSR1}) sigaction(number, &action, nullptr);
  action.sa_handler = SIG_IGN;
  for (const int number : {SIGPIPE, SIGXFSZ}) sigaction(number, &action, nullptr);
}

bool StopSignalled() { return signalled; }

}  // namespace cineloom
