#include "pipeline/spending.h"

#include <algorithm>
#include <iterator>

#include "base/error.h"
#include "base/files.h"
#include "llm/preflight.h"
#include "pipeline/job_spec.h"
#include "pipeline/output_folder.h"

namespace cineloom {
namespace {

Costs CostsOf(const std::map<std::string, Usage>& usages) {
  Costs costs;
  for (const auto& [item, usage] : usages) costs.emplace(item, usage);
  return costs;
}

}  // namespace

Spending::Spending(JobSpec& spec) : asks_(spec.AsksModels()) {
  const std::filesystem::path journal = spec.archives / "spending.jsonl";
  if (!asks_ && !FileExists(journal)) return;
  Treasury& treasury = treasury_.emplace(journal, spec.budget_usd);
  if (!asks_) return;
  const std::filesystem::path limits = RepliesFolder(spec.archives) / "servers.json";
  if (spec.estimate || spec.Replays()) {
    RecallLimits(spec.reasoner, limits);
    return;
  }
  try {
    std::ranges::copy(CheckServers(spec.reasoner, limits, treasury),
                      std::back_inserter(spec.notes));
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kStopped) throw;  // Otherwise the job stops in order, at once.
  }
}

void Spending::AddTo(JobReport& report) const {
  if (!treasury_) return;
  report.costs.spent = CostsOf(treasury_->Spent());
  report.costs.spent_now = CostsOf(treasury_->SpentNow());
  if (const std::optional<Treasury::Halt>& halt = treasury_->halt())
    report.stop = {halt->state, halt->text};
}

}  // namespace cineloom
