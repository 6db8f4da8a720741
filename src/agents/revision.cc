#include "agents/revision.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "agents/messages.h"
#include "agents/revision_changes.h"
#include "agents/revision_tools.h"
#include "base/error.h"
#include "text/strings.h"
#include "timeline/patch.h"

namespace cineloom {
namespace {

// What earlier versions could not do is still not done, but their ledgers are judged anew.
std::vector<std::string> LastingWarnings(const Plan& last, const Timeline& timeline) {
  const bool new_music = timeline.dressing.music != last.timeline.dressing.music;
  std::vector<std::string> warnings = last.warnings;
  std::erase_if(warnings, [&](const std::string& warning) {
    return (new_music && warning.find("music") != std::string::npos) ||
           std::ranges::any_of(last.ledger, [&](const LedgerEntry& entry) {
             return warning.starts_with(entry.demand + ", but ");
           });
  });
  return warnings;
}

Plan ConcludeRevision(Desk& desk, const Plan& last, const Timeline& timeline, Ledger ledger) {
  const nlohmann::ordered_json patch = PatchBetween(last.timeline, timeline);
  Plan plan;
  plan.timeline = ApplyPatch(last.timeline, patch);
  if (plan.timeline == last.timeline) {
    desk.warnings.insert(desk.warnings.begin(), "it would change nothing");
    throw RevisionRefused(fmt::to_string(fmt::join(desk.warnings, "; ")));
  }
  AgentMessage message = PatchMessage(patch, "");
  message.text = "the revision: " + Counted(std::ssize(patch), "operation");
  desk.history.Post(std::move(message));
  desk.history.Post(LedgerMessage(ledger));
  desk.history.Post(TimelineMessage(plan.timeline));
  desk.WarnAll(LastingWarnings(last, plan.timeline));
  plan.ledger = std::move(ledger);
  plan.warnings = std::move(desk.warnings);
  plan.history = std::move(desk.history).Take();
  return plan;
}

template <typename Work>
Plan UnlessRefused(const Work& work) {
  try {
    return work();
  } catch (const RevisionRefused& refusal) {
    Plan plan;
    plan.refusal = refusal.what();
    return plan;
  }
}

// By itself, "keep the first two scenes" drops the others. Beside other changes, it protects them.
void SettleKeeping(FollowUp& follow_up) {
  std::vector<AskedChange>& changes = follow_up.changes;
  const auto keeps = std::ranges::count(changes, "keep", &AskedChange::kind);
  if (keeps == 0) {
    for (const AskedChange& change : changes) {
      if (change.kind == "rest" && changes.size() == 1) follow_up.unread.push_back(change.text);
    }
    std::erase_if(changes, [](const AskedChange& change) { return change.kind == "rest"; });
  } else if (keeps == std::ssize(changes) && follow_up.operations.empty() &&
             follow_up.unread.empty()) {
    changes.push_back({{"rest", {}}, changes.front().text});
  }
}

}  // namespace

Plan RevisePlan(const Catalogue& catalogue, Thinker& thinker, const Instruction& instruction,
                const Plan& last, const RevisionWish& wish) {
  FollowUp follow_up = ReadFollowUp(wish.follow_up);
  SettleKeeping(follow_up);
  if (follow_up.changes.empty() && follow_up.operations.empty() && wish.settings.empty()) {
    throw Error(ErrorKind::kBadInput,
                fmt::format("\"{}\" was not understood; ask for another length, to drop, keep, "
                            "move, swap, add or replace something, or for a title, music or "
                            "transitions",
                            wish.follow_up));
  }
  Desk desk{catalogue, thinker, {}, {}};
  desk.history.Post({Agent::kUser, Agent::kManager, MessageKind::kNote, wish.follow_up});
  for (const std::string& words : follow_up.unread)
    desk.Warn(fmt::format("\"{}\" was not understood, and so not carried out", words));
  return UnlessRefused([&] {
    EditDraft draft(catalogue, last.timeline);
    StandingDemands demands(desk, last, instruction, draft);
    const Redressing redressing(draft, follow_up.operations, wish.settings, wish.music,
                                demands.Has("music_sync_beat"));
    DraftChanger changer(desk, draft, demands, instruction);
    changer.Make(follow_up.changes, redressing.LeadSeconds());
    redressing.Apply(desk, draft);
    changer.Finish(follow_up.changes);
    demands.DemandRhythm(redressing.Demands());
    Ledger ledger = demands.Settle(desk, draft, /*overruled=*/true);
    return ConcludeRevision(desk, last, draft.ToTimeline(), std::move(ledger));
  });
}

Plan PatchPlan(const Catalogue& catalogue, Thinker& thinker, const Instruction& instruction,
               const Plan& last, const nlohmann::ordered_json& patch) {
  Timeline timeline = ApplyPatch(last.timeline, patch);
  Desk desk{catalogue, thinker, {}, {}};
  return UnlessRefused([&] {
    EditDraft draft(catalogue, last.timeline);
    StandingDemands demands(desk, last, instruction, draft);
    draft.Reset(timeline);
    for (size_t i = 0; i < timeline.clips.size(); ++i)
      timeline.clips[i].shot = draft.clips()[i].clip.shot;
    Ledger ledger = demands.Settle(desk, draft, /*overruled=*/false);
    return ConcludeRevision(desk, last, timeline, std::move(ledger));
  });
}

}  // namespace cineloom
