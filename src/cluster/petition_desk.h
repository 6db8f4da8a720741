#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "schema/unit.pb.h"

namespace cineloom {

class Treasury;

// Carries the ranks' petitions to the treasury and its rulings back, and settles for a rank that
// has died.
class PetitionDesk {
 public:
  // `treasury` is null where no unit makes a petition.
  explicit PetitionDesk(Treasury* treasury) : treasury_(treasury) {}

  void Submit(int rank, const Envelope& petition);

  // Each with the rank that it is for.
  std::vector<std::pair<int, Envelope>> TakeRulings();

  // Its requests in flight count as spent, and make room for others.
  void Lose(int rank);

 private:
  static constexpr int kNobody = -1;

  struct Claim {
    int rank = kNobody;
    int64_t ticket = 0;
    bool reserves = false;
    Usage most;
  };

  void Settle(int64_t permit, const Usage& used);

  Treasury* treasury_;
  // Those that await a ruling by caller, and those that were granted by permit.
  std::map<int64_t, Claim> open_;
  std::map<int64_t, Claim> granted_;
};

}  // namespace cineloom
