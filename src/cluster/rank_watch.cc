#include "cluster/rank_watch.h"

#include <unistd.h>

#include <utility>

#include "base/exit_code.h"
#include "base/progress.h"

namespace cineloom {

RankWatch::RankWatch()
    : thread_(
          [this, launcher = getppid()](const std::stop_token& quit) { Watch(quit, launcher); }) {}

void RankWatch::Expect(std::chrono::seconds patience, int exit_code, std::string complaint) {
  const std::scoped_lock lock(mutex_);
  limit_ = {patience, exit_code, std::move(complaint)};
}

void RankWatch::Relax() {
  const std::scoped_lock lock(mutex_);
  limit_.reset();
}

void RankWatch::Watch(const std::stop_token& quit, int launcher) {
  constexpr std::chrono::milliseconds kStep{200};
  std::unique_lock lock(mutex_);
  while (!woken_.wait_for(lock, quit, kStep, [&] { return quit.stop_requested(); })) {
    if (getppid() != launcher) _exit(kExitStoppedEarly);
    if (!limit_) continue;
    limit_->left -= kStep;
    if (limit_->left.count() > 0) continue;
    if (!limit_->complaint.empty()) Log(limit_->complaint);
    _exit(limit_->exit_code);
  }
}

}  // namespace cineloom
