#include "cluster/petition_desk.h"

#include <atomic>

#include "llm/treasury.h"

namespace cineloom {

void PetitionDesk::Submit(int rank, const Envelope& petition) {
  const Petition& asked = petition.petition();
  if (asked.has_settle()) granted_.erase(asked.settle().permit());
  // The treasury outlives this, and may still owe a dead rank a ruling.
  static std::atomic<int64_t> next_caller = 0;
  const int64_t caller = next_caller++;
  open_[caller] = {rank, petition.ticket(), asked.has_reserve(), asked.reserve().most()};
  treasury_->Submit(caller, asked);
}

void PetitionDesk::Settle(int64_t permit, const Usage& used) {
  Envelope envelope;
  Petition::Settle& settle = *envelope.mutable_petition()->mutable_settle();
  settle.set_permit(permit);
  *settle.mutable_used() = used;
  settle.set_cause("its rank died");
  Submit(kNobody, envelope);
}

std::vector<std::pair<int, Envelope>> PetitionDesk::TakeRulings() {
  std::vector<std::pair<int, Envelope>> rulings;
  if (open_.empty()) return rulings;
  for (auto& [caller, ruling] : treasury_->Decide()) {
    const auto asked = open_.extract(caller);
    if (!asked) continue;
    const Claim& claim = asked.mapped();
    const bool granted = claim.reserves && ruling.permit() > 0;
    if (claim.rank == kNobody) {
      if (granted) Settle(ruling.permit(), Usage());
      continue;
    }
    if (granted) granted_[ruling.permit()] = claim;
    Envelope& envelope = rulings.emplace_back(claim.rank, Envelope()).second;
    envelope.set_ticket(claim.ticket);
    *envelope.mutable_ruling() = std::move(ruling);
  }
  return rulings;
}

void PetitionDesk::Lose(int rank) {
  for (auto& [caller, claim] : open_) {
    if (claim.rank == rank) claim.rank = kNobody;
  }
  const std::map<int64_t, Claim> granted = granted_;
  for (const auto& [permit, claim] : granted) {
    if (claim.rank == rank) Settle(permit, claim.most);
  }
}

}  // namespace cineloom
