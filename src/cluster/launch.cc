#include "cluster/launch.h"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "base/environment.h"
#include "base/error.h"
#include "base/exit_code.h"
#include "base/files.h"
#include "base/installation.h"
#include "cluster/verdict.h"

namespace cineloom {
namespace {

// NOLINTBEGIN(concurrency-mt-unsafe): this process has one thread.
[[noreturn]] void BecomeLauncher(std::vector<std::string>& command, const sigset_t& mask,
                                 pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  // Out of the terminal's reach: on Ctrl-C, mpirun would kill the ranks before they had stopped.
  setsid();
  sigprocmask(SIG_SETMASK, &mask, nullptr);
  if (geteuid() == 0) {  // As in most containers.
    setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", 0);
    setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", 0);
  }
  setenv("HOME", "/", 0);  // MPI does not start without one.
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  execv(words[0], words.data());
  fmt::print(stderr, "cineloom: cannot run {}: {}\n", Printable(command[0]),
             SystemErrorText(errno));
  _exit(kExitBadUsage);
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace

int LaunchRanks(int ranks, const std::vector<std::string>& arguments) {
  const char* chosen = secure_getenv("CINELOOM_MPIRUN");
  // Rank 0 must be on this machine to give its verdict, and another mpirun may lack ULFM.
  const std::string nodes = EnvironmentVariable("SLURM_JOB_NUM_NODES");
  const bool outlives = chosen == nullptr && (nodes.empty() || nodes == "1");
  const VerdictBox box;
  // Left alone, mpirun pins a rank and all its threads to one core, and refuses spare ranks.
  std::vector<std::string> command{chosen != nullptr ? chosen : OwnMpirun().native(),
                                   "--stdin",
                                   "none",
                                   "--bind-to",
                                   "none",
                                   "--oversubscribe",
                                   "--map-by",
                                   "slot",
                                   "-n",
                                   std::to_string(ranks)};
  if (outlives) command.insert(command.end(), {"--with-ft", "ulfm"});
  command.push_back(std::filesystem::read_symlink("/proc/self/exe"));
  command.insert(command.end(), arguments.begin(), arguments.end());

  sigset_t awaited;
  sigset_t before;
  sigemptyset(&awaited);
  for (const int number : {SIGINT, SIGTERM, SIGUSR1, SIGCHLD}) sigaddset(&awaited, number);
  pthread_sigmask(SIG_BLOCK, &awaited, &before);
  const pid_t self = getpid();
  const pid_t launcher = fork();
  if (launcher < 0)
    throw Error(ErrorKind::kSystem, "cannot start mpirun: " + SystemErrorText(errno));
  if (launcher == 0) BecomeLauncher(command, before, self);

  bool stopping = false;
  int status = 0;
  while (waitpid(launcher, &status, WNOHANG) == 0) {
    // The only stop signal that mpirun hands on. It is repeated, as ranks may not have started yet.
    if (stopping) kill(launcher, SIGUSR1);
    const timespec patience{1, 0};
    const int number = sigtimedwait(&awaited, nullptr, &patience);
    stopping = stopping || (number > 0 && number != SIGCHLD);
  }
  if (const std::optional<int> verdict = box.Read()) return *verdict;
  // After any other code a second run goes on from where this one died. Under ULFM, mpirun says 0
  // even if every rank was killed.
  const int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  if (code == kExitBadUsage) return code;
  if (!outlives && (code == kExitDone || code == kExitSomeFailed || code == kExitStoppedEarly))
    return code;
  fmt::print(stderr, "cineloom: a rank died, or mpirun did; run the same command to go on\n");
  return kExitStoppedEarly;
}

}  // namespace cineloom
