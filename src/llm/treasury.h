#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "schema/llm.pb.h"

namespace cineloom {

// Rank 0's rule over all requests of all ranks: budget, rates and requests in flight. Use it from
// one thread.
class Treasury {
 public:
  struct Halt {
    // "budget" or "quota", as status.json gives it.
    std::string state;
    // For users: what ran out, and how to go on.
    std::string text;
  };

  // `journal` holds all that was ever reserved and spent, and is made with the first reservation.
  // `clock` gives seconds since 1970, and is for tests.
  Treasury(const std::filesystem::path& journal, std::optional<double> budget_usd,
           std::function<double()> clock = {});
  ~Treasury();

  // Counts another journal against the budget and the rates. It is only read, and stays out of
  // Spent.
  void CountAlso(const std::filesystem::path& journal);

  // `caller` is any number that no other open petition has. A Settle of permit 0 only asks whether
  // the job is stopping.
  void Submit(int64_t caller, Petition petition);

  // The rulings that are due now. Permits are on disk before they are returned.
  std::vector<std::pair<int64_t, Ruling>> Decide();

  // From now on, every Reserve is told to stop.
  void Close();

  // Set once it has closed itself.
  const std::optional<Halt>& halt() const;

  // By item, over the journal's whole life, and in this process alone. What is reserved and not
  // settled counts as spent.
  std::map<std::string, Usage> Spent() const;
  std::map<std::string, Usage> SpentNow() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cineloom
