#include "pipeline/spending.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "llm/config.h"
#include "llm/preflight.h"
#include "pipeline/job_spec.h"
#include "pipeline/output_folder.h"

namespace cineloom {
namespace {

namespace fs = std::filesystem;

Costs CostsOf(const std::map<std::string, Usage>& usages) {
  Costs costs;
  for (const auto& [item, usage] : usages) costs.emplace(item, usage);
  return costs;
}

}  // namespace

size_t Spending::AccountOf(const fs::path& folder, std::string label) {
  // One folder may go by two names.
  std::error_code error;
  fs::path journal = fs::weakly_canonical(fs::absolute(folder) / "spending.jsonl", error);
  if (error) journal = folder / "spending.jsonl";
  const auto known = std::ranges::find(accounts_, journal, &Account::journal);
  if (known != accounts_.end()) return known - accounts_.begin();
  accounts_.push_back(
      {journal, std::move(label), CostsOf(Treasury(journal, std::nullopt).Spent()), {}});
  if (treasury_) treasury_->CountAlso(journal);
  return accounts_.size() - 1;
}

void Spending::Include(const fs::path& folder, std::string label) {
  AccountOf(folder, std::move(label));
}

Treasury& Spending::TreasuryOf(const fs::path& folder) {
  const size_t next = AccountOf(folder, "");
  if (treasury_) {
    if (next == paying_ || treasury_->halt()) return *treasury_;
    const Costs spent = CostsOf(treasury_->SpentNow());
    AddCosts(spent, "", accounts_[paying_].spent);
    AddCosts(spent, "", accounts_[paying_].spent_now);
  }
  paying_ = next;
  Treasury& treasury = treasury_.emplace(accounts_[next].journal, budget_usd_);
  for (const Account& other : accounts_) {
    if (&other != &accounts_[next]) treasury.CountAlso(other.journal);
  }
  return treasury;
}

void Spending::CheckServers(const std::vector<std::string_view>& agents, const fs::path& folder,
                            JobSpec& spec) {
  Reasoner checked = OnlyAgents(spec.reasoner, agents);
  if (checked.servers().empty()) return;
  const fs::path limits = RepliesFolder(folder) / "servers.json";
  try {
    if (spec.estimate || spec.Replays()) {
      RecallLimits(checked, limits);
    } else {
      for (std::string& note : cineloom::CheckServers(checked, limits, TreasuryOf(folder))) {
        if (std::ranges::count(spec.notes, note) == 0) spec.notes.push_back(std::move(note));
      }
    }
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kStopped) throw;  // Otherwise the job stops in order, at once.
  }
  for (const auto& [agent, server] : checked.servers())
    (*spec.reasoner.mutable_servers())[agent] = server;
}

void Spending::AddTo(JobReport& report) const {
  CostReport& costs = report.costs;
  costs.spent = costs.spent_now = {};
  for (const Account& account : accounts_) {
    AddCosts(account.spent, account.label, costs.spent);
    AddCosts(account.spent_now, account.label, costs.spent_now);
  }
  if (!treasury_) return;
  const Costs spent = CostsOf(treasury_->SpentNow());
  AddCosts(spent, accounts_[paying_].label, costs.spent);
  AddCosts(spent, accounts_[paying_].label, costs.spent_now);
  if (const std::optional<Treasury::Halt>& halt = treasury_->halt())
    report.stop = {halt->state, halt->text};
}

}  // namespace cineloom
