#include "cluster/teamwork.h"

#include <utility>

namespace cineloom {

std::optional<bool> Teamwork::BreakUp() {
  if (outcome_ && !outcome_->has_failure()) outcome_.reset();
  return std::exchange(broke_up_, true) ? std::nullopt : std::optional(false);
}

std::optional<bool> Teamwork::MemberIsReady() {
  if (running_ < members_) return BreakUp();
  if (++ready_ < members_) return std::nullopt;
  ready_ = 0;
  return true;
}

std::optional<bool> Teamwork::MemberEnded(int rank, const Outcome* outcome) {
  --running_;
  if (outcome == nullptr || outcome->has_hung() || outcome->has_stopped()) return BreakUp();
  if (outcome->has_failure()) {
    if (!outcome_ || !outcome_->has_failure()) outcome_ = *outcome;
    return BreakUp();
  }
  if (rank == 0 && !broke_up_) outcome_ = *outcome;
  return ready_ > 0 ? BreakUp() : std::nullopt;
}

}  // namespace cineloom
