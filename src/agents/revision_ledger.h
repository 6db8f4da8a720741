#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "agents/desk.h"
#include "agents/planner.h"
#include "agents/revision_draft.h"

namespace cineloom {

// The demands on an edit while it is revised: those that it had, and the follow-up's own.
class StandingDemands {
 public:
  // Takes over what `last` was held to, and tells `draft`, which shows it, what was left out and
  // what may repeat. `instruction` is the one that the edit was planned from.
  StandingDemands(Desk& desk, const Plan& last, const Instruction& instruction, EditDraft& draft);

  bool Has(const std::string& type) const;

  // That the selection is shown, opens or closes, by the type. This revision alone is held to it.
  void DemandShown(const char* type, Selection selection, const std::string& words);
  // Likewise, that the selection, or else the whole edit, lasts that long.
  void DemandSeconds(const Selection* selection, double least, double most,
                     const std::string& words);

  // These replace earlier demands of their kind, and later revisions inherit them.
  void DemandLength(const Length& length);
  void DemandRhythm(const Rhythm& rhythm);
  void DemandLeftOut(std::vector<Passage> footage, const std::string& words, EditDraft& draft);

  // Recomputes the ledger, warns of what fails, and records what later revisions need. With
  // `overruled`, the order and rhythm that the draft breaks are taken as no longer wanted.
  Ledger Settle(Desk& desk, EditDraft& draft, bool overruled);

 private:
  void NameStages(const Plan& last);
  void TakeFrom(Brief brief);
  LedgerView View(EditDraft& draft) const;

  Ledger ledger_;
  // The ids of the entries that come from the last version.
  std::set<std::string> inherited_;
  // What this revision's own entries speak of.
  std::vector<Selection> groups_;
  // The last ledger found no fault with them, so any that break a word are the user's own.
  bool trusts_settled_ends_ = true;
};

}  // namespace cineloom
