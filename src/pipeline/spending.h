#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "llm/treasury.h"
#include "pipeline/report.h"

namespace cineloom {

struct JobSpec;

// A job's dealings with model servers, on rank 0. Each output folder has a journal of its own, and
// one budget covers them all.
class Spending {
 public:
  explicit Spending(std::optional<double> budget_usd) : budget_usd_(budget_usd) {}

  // Counts all that the folder has ever spent; reports put `label` before its items. Include every
  // folder before any pays, or a resumed job would overlook what the later ones have spent.
  void Include(const std::filesystem::path& folder, std::string label = "");

  // Checks the servers of those agents, fills in their limits in `spec`, and keeps those in
  // `folder` for replays. Throws Error(kUsage) for a server that cannot be used.
  void CheckServers(const std::vector<std::string_view>& agents,
                    const std::filesystem::path& folder, JobSpec& spec);

  // For a phase that `folder` pays for. It lasts until another folder's is asked for.
  Treasury& TreasuryOf(const std::filesystem::path& folder);

  // Sets the costs so far, and why the treasury halted, if it has.
  void AddTo(JobReport& report) const;

 private:
  struct Account {
    std::filesystem::path journal;
    std::string label;
    // Both as they were before its treasury was last opened.
    Costs spent;
    Costs spent_now;
  };

  size_t AccountOf(const std::filesystem::path& folder, std::string label);

  std::optional<double> budget_usd_;
  std::vector<Account> accounts_;
  // That of accounts_[paying_].
  std::optional<Treasury> treasury_;
  size_t paying_ = 0;
};

}  // namespace cineloom
