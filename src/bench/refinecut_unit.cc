#include "bench/refinecut_unit.h"

#include <fmt/format.h>

#include "base/error.h"
#include "bench/judging.h"
#include "bench/judging_json.h"
#include "llm/reply_check.h"
#include "refinecut/loop.h"
#include "refinecut/solver.h"

namespace cineloom::refinecut {
namespace {

using judging::Json;
using judging::Member;

constexpr int kPatchReplyTokens = 8192;

void OfferText(Loop& loop, const std::string& text) {
  if (const std::optional<Json> patch = judging::ParseStrictly(text)) {
    loop.Offer(*patch);
  } else {
    loop.RejectUnparsed(judging::ParseFault(text));
  }
}

void FollowPatches(Loop& loop, const Json& patches) {
  if (patches.empty()) loop.RejectUnparsed("the file has no patch for this task");
  for (const Json& patch : patches) {
    if (loop.IsOver()) break;
    if (patch.is_string()) {
      OfferText(loop, patch);
    } else {
      loop.Offer(patch);
    }
  }
}

std::string StateForModel(const Json& task, const Loop& loop) {
  Json ledger = LedgerToJson(loop.ledger());
  for (Json& entry : ledger) entry.erase("demand");
  const Json steps = loop.Steps();
  Json state;
  for (const char* key : {"task_id", "brief", "structure", "target_duration", "clip_pool"}) {
    if (task.contains(key)) state[key] = task.at(key);
  }
  state["timeline"] = loop.timeline();
  state["constraint_ledger"] = ledger;
  state["earlier_steps"] = steps;
  return fmt::format("{}\n\nThis is step {} of {}. Reply with one patch.", judging::Compact(state),
                     steps.size() + 1, kMostSteps);
}

void FollowModel(Loop& loop, const Json& task, const std::string& prompt, const Workbench& bench) {
  using Kind = judging::Hearing::Kind;
  Question finder;
  finder.schema = R"({"type": "object", "required": ["operations"], "properties": {}})";
  judging::Judge model(bench, bench.item, kPlanner);
  while (!loop.IsOver()) {
    Question question;
    question.name = "refinecut";
    question.instructions = prompt;
    question.parts.push_back({StateForModel(task, loop), {}, {}});
    question.reply_tokens = kPatchReplyTokens;
    // It mends nothing, so an estimate counts every step.
    question.typical_reply = [] { return Json{{"thought", std::string(1600, 'x')}}.dump(); };
    question.raw.emplace();
    const judging::Hearing hearing = model.Ask(question, {});
    if (hearing.kind == Kind::kSilent) {
      loop.RejectUnparsed(hearing.text);
    } else if (hearing.kind == Kind::kReplied) {
      const Verdict found = JudgeReply({Reply::Ending::kWhole, hearing.text}, finder);
      OfferText(loop, found.json.empty() ? hearing.text : found.json);
    } else {
      throw Error(ErrorKind::kSystem, hearing.text);
    }
  }
  model.Close();
}

}  // namespace

std::string RunTask(const std::string& input, const Workbench& bench) {
  const Json request = judging::Unpacked(input);
  const Json& given = request.at("task");
  const Task task = TaskFromJson(given);
  Loop loop(task);
  Json conflict;
  if (request.contains("patches")) {
    FollowPatches(loop, request.at("patches"));
  } else if (request.contains("prompt")) {
    FollowModel(loop, given, request.at("prompt"), bench);
  } else {
    const Solution solution = Solve(task, bench.checkpoint);
    loop.Offer(*solution.patch);
    if (solution.conflict) {
      conflict = {{"item_ids", solution.conflict->item_ids},
                  {"reason", solution.conflict->reason},
                  {"minimal", solution.conflict->minimal}};
    }
  }
  Json record{{"task_id", given.at("task_id")}, {"task_type", Member(given, "task_type")}};
  record.update(loop.Terms());
  record["conflict"] = conflict;
  record["steps"] = loop.Steps();
  record["timeline"] = loop.timeline();
  for (Json& entry : record["ledger"] = LedgerToJson(loop.ledger())) entry.erase("demand");
  return judging::Packed(record);
}

}  // namespace cineloom::refinecut
