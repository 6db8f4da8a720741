#pragma once

#include "agents/editor.h"
#include "agents/history.h"
#include "timeline/ledger.h"

namespace cineloom {

// A view that has the timeline's music, and no clips yet.
LedgerView ViewOfMusic(const Timeline& timeline);

// Keeps the timeline, which starts empty and changes only by patch, and the ledger, which it
// recomputes after each. No thinker has a say in it.
class Verifier {
 public:
  Verifier(History& history, Editor& editor, Ledger ledger)
      : history_(history), editor_(editor), ledger_(std::move(ledger)) {}

  // Takes the first cut, whatever its faults.
  void Begin(const Cut& cut);

  // Takes the patch that leads to `cut` only if it betters that entry and worsens none.
  bool Offer(const Cut& cut, size_t entry);

  // Takes the work of a tool that the user asked for, whatever it does to the ledger.
  void Adopt(const Cut& cut, const std::string& what);

  const Timeline& timeline() const { return timeline_; }
  const Ledger& ledger() const { return ledger_; }

 private:
  struct Trial {
    SharedJson patch;
    Timeline timeline;
    Ledger ledger;
  };

  Trial Try(const Cut& cut);
  void Keep(Trial trial, AgentMessage message);
  LedgerView View(const Timeline& timeline, const Cut& cut);

  History& history_;
  Editor& editor_;
  Timeline timeline_;
  Ledger ledger_;
};

}  // namespace cineloom
