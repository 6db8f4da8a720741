#pragma once

#include <string>
#include <vector>

#include "timeline/ledger.h"

// RefineCut-Bench's tasks and timelines, as docs/refinecut.md gives them.

namespace cineloom::refinecut {

struct PoolClip {
  std::string id;
  double seconds = 0;
  std::vector<std::string> captions;
};

struct Task {
  double target_seconds = 0;
  std::vector<PoolClip> pool;
  Ledger ledger;
  // It has every key under "args", and need not be valid.
  SharedJson first_timeline;
};

// Throws Error(kBadInput).
Task TaskFromJson(const nlohmann::ordered_json& json);

// Throws Error(kBadInput) unless the timeline is valid.
LedgerView ViewOf(const Task& task, const nlohmann::ordered_json& timeline);

// Passes over what is no placeholder.
std::vector<std::string> PlaceholderIds(const nlohmann::ordered_json& timeline);

}  // namespace cineloom::refinecut
