#include "agents/manager.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "agents/catalogue.h"
#include "agents/demands.h"
#include "agents/editor_tools.h"
#include "agents/messages.h"
#include "agents/thinker.h"
#include "agents/verifier.h"
#include "base/error.h"
#include "schema/job.pb.h"
#include "schema/memory.pb.h"
#include "schema/stages.h"

namespace cineloom {
namespace {

constexpr size_t kMostBlueprintStages = 10000;

}  // namespace

Brief Manager::Read(const Instruction& instruction, const AllowedFilms& allowed) {
  if (allowed.ids().empty()) {
    throw Error(ErrorKind::kBadInput, "there are no films to edit; analyse some first");
  }
  Brief brief = desk_.thinker.ReadInstruction(instruction.text(), allowed.ids(), desk_.history);
  std::erase_if(brief.stages, [](const Stage& stage) { return stage.parts.empty(); });
  if (brief.stages.empty()) {
    throw Error(ErrorKind::kBadInput,
                "the instruction holds nothing to search for; give words that are said or "
                "described, a character, shot numbers or times");
  }
  if (brief.stages.size() > kMostBlueprintStages) {
    throw Error(ErrorKind::kBadInput,
                fmt::format("the instruction has over {} stages; split it", kMostBlueprintStages));
  }
  wishes_ = ReadWishes(instruction.text(), brief.operations);
  ApplySettings(settings_, wishes_);
  Reconcile(wishes_, brief);
  desk_.history.Post(BriefMessage(brief));
  desk_.WarnAll(wishes_.warnings);
  for (const std::string& words : brief.unused) {
    desk_.Warn(fmt::format("\"{}\" was read as a heading or remark, and not searched for", words));
  }
  return brief;
}

Plan Manager::Supervise(const Brief& brief, Editor& editor, std::vector<Passage> passages) {
  int round = 1;
  desk_.history.Enter(0, round);
  Cut cut = editor.FirstCut(std::move(passages));
  Verifier verifier(desk_.history, editor, LedgerFor(brief, cut.passages));
  verifier.Begin(cut);
  for (size_t i = 0; i < verifier.ledger().size() && round <= kMostRepairs; ++i) {
    const LedgerEntry entry = verifier.ledger()[i];
    if (entry.satisfied()) continue;
    std::optional<Cut> mended = editor.Mend(entry, cut);
    if (!mended) continue;
    desk_.history.Enter(0, ++round);
    if (verifier.Offer(*mended, i)) cut = std::move(*mended);
  }
  DressCut(desk_, editor, wishes_, std::move(cut),
           [&](const Cut& dressed, const std::string& what) {
             desk_.history.Enter(0, ++round);
             verifier.Adopt(dressed, what);
           });
  desk_.history.Enter(0, 0);

  Plan plan;
  plan.timeline = verifier.timeline();
  plan.ledger = verifier.ledger();
  for (const LedgerEntry& entry : plan.ledger) {
    if (!entry.satisfied()) desk_.Warn(fmt::format("{}, but {}", entry.demand, entry.evidence));
  }
  for (const auto& [id, fingerprint] : plan.timeline.fingerprints) {
    for (const Notice& notice : desk_.catalogue.Index(id).memory().notices()) {
      if (notice.stage() != kLinkStage) desk_.Warn(fmt::format("{}: {}", id, notice.text()));
    }
  }
  desk_.history.Post(TimelineMessage(plan.timeline));
  plan.warnings = std::move(desk_.warnings);
  plan.history = std::move(desk_.history).Take();
  return plan;
}

Plan Manager::Refuse(const std::vector<std::string>& reasons) {
  const std::string reason = fmt::to_string(fmt::join(reasons, "; "));
  desk_.history.Post({Agent::kManager, Agent::kUser, MessageKind::kRefusal, reason});
  Plan plan;
  plan.refusal = reason;
  plan.history = std::move(desk_.history).Take();
  return plan;
}

}  // namespace cineloom
