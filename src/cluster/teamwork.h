#pragma once

#include <optional>

#include "schema/unit.pb.h"

namespace cineloom {

// Rank 0's account of a unit that every rank runs at once. An all-reduce begins only when all are
// ready for it, so a member that fails or stops leaves none waiting in MPI.
class Teamwork {
 public:
  explicit Teamwork(int members) : members_(members), running_(members) {}

  // Each gives the answer for every rank's `may_sum`, if one is due now.
  std::optional<bool> MemberIsReady();
  // Without an outcome, the member has died.
  std::optional<bool> MemberEnded(int rank, const Outcome* outcome);

  bool HasEnded() const { return running_ == 0; }

  // A member's failure, or else rank 0's outcome. Nothing if the team broke up without either.
  const std::optional<Outcome>& outcome() const { return outcome_; }

  bool broke_up() const { return broke_up_; }

 private:
  std::optional<bool> BreakUp();

  int members_;
  int running_;
  int ready_ = 0;
  bool broke_up_ = false;
  std::optional<Outcome> outcome_;
};

}  // namespace cineloom
