#include "pipeline/judge_phase.h"

#include <algorithm>

#include "bench/cinebench_judge.h"
#include "llm/config.h"
#include "llm/reply_cache.h"
#include "pipeline/output_folder.h"
#include "text/utf8.h"

namespace cineloom {

namespace fs = std::filesystem;
using cinebench::Judgement;
using cinebench::Mark;

Outcome RunJudge(const JudgeUnit& unit, const Purse& purse) {
  const std::string& id = unit.instruction().id();
  // Variants and repeats share it, so a video that two of them made is paid for once.
  const fs::path replies = RepliesFolder(unit.scores()) / "judge" / (id + ".jsonl");
  Judgement judgement;
  {
    ReplyCache cache(replies);
    const std::string agent(kJudgeAgent);
    const auto model = MakeClient(unit.reasoner().servers().at(agent), cache, purse, id, agent);
    judgement = cinebench::JudgeEdit(*model, unit.reasoner().prompts().at(agent),
                                     unit.instruction().text(), fs::path(unit.edits()) / id);
  }
  MergeReplies(replies);
  Outcome outcome;
  Judged& judged = *outcome.mutable_judged();
  judged.set_kind(static_cast<int>(judgement.kind));
  judged.set_score(judgement.score);
  judged.set_note(CleanText(judgement.note));
  return outcome;
}

JudgePhase::JudgePhase(const Reasoner& reasoner, const fs::path& edits, const fs::path& scores,
                       cinebench::Marks& marks)
    : Phase("review", scores,
            std::vector<double>(std::ranges::count(marks, Mark::Status::kCompiled, &Mark::status),
                                1)) {
  *common_.mutable_reasoner() = OnlyAgents(reasoner, {kJudgeAgent});
  common_.set_edits(fs::absolute(edits).native());
  common_.set_scores(fs::absolute(scores).native());
  free_errands_ = MostInFlight(common_.reasoner());
  for (Mark& mark : marks) {
    if (mark.status != Mark::Status::kCompiled) continue;
    item(static_cast<int>(compiled_.size())).id = mark.task->id;
    compiled_.push_back(&mark);
  }
}

std::optional<Unit> JudgePhase::TakeErrand() {
  if (next_ == std::ssize(compiled_) || free_errands_ == 0) return std::nullopt;
  --free_errands_;
  const cinebench::Task& task = *compiled_[next_]->task;
  Unit unit;
  unit.set_item(next_++);
  JudgeUnit& judge = *unit.mutable_judge() = common_;
  judge.mutable_instruction()->set_id(task.id);
  judge.mutable_instruction()->set_text(task.instruction);
  return unit;
}

void JudgePhase::Continue(const Unit& unit, const Outcome& outcome) {
  const Judged& judged = outcome.judged();
  compiled_[unit.item()]->judgement = {static_cast<Judgement::Kind>(judged.kind()), judged.score(),
                                       judged.note()};
  ItemReport& report = item(unit.item());
  report.state = ItemReport::State::kMade;
  report.detail = judged.score() > 0 ? "CQ " + std::to_string(judged.score()) : judged.note();
  End(unit.item());
}

void JudgePhase::Release(const Unit& unit, const Outcome& outcome) {
  ++free_errands_;
  if (outcome.has_failure())
    compiled_[unit.item()]->judgement = {Judgement::Kind::kInvalid, 0, outcome.failure()};
}

}  // namespace cineloom
