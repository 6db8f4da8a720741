#pragma once

#include <string>
#include <vector>

#include "timeline/ledger_view.h"
#include "timeline/shared_json.h"

namespace cineloom {

// What every comparison allows.
inline constexpr double kLedgerEpsilon = 1e-6;

// NOLINTBEGIN(readability-redundant-member-init): with them, GCC lets callers leave members out.
// One checkable demand; docs/agents.md lists the types and the keys of their specs.
struct LedgerEntry {
  std::string item_id;
  std::string type;
  SharedJson spec;
  // What was asked, in words that ", but " and the evidence can follow. May be empty.
  std::string demand = {};
  // How many things break it, so that a partial repair shows as progress.
  int faults = 1;
  std::string evidence = {};

  bool satisfied() const { return faults == 0; }
};
// NOLINTEND(readability-redundant-member-init)

using Ledger = std::vector<LedgerEntry>;

enum class LedgerTypes { kRefineCut, kAll };

// Sets every entry's faults and evidence. Throws Error(kBadInput) for an unknown type, and for a
// spec that lacks a key or has one of the wrong kind.
void Recompute(const LedgerView& view, Ledger& ledger);

// Whether some entry has more faults than it had. Both hold the same entries.
bool Regresses(const Ledger& before, const Ledger& after);

// Whether the tag's words stand together in one of the captions, whatever their case.
bool HasTag(const std::vector<std::string>& captions, const std::string& tag);

nlohmann::ordered_json LedgerToJson(const Ledger& ledger);

// Reads an array of {item_id, type, spec}, and throws as Recompute does.
Ledger LedgerFromJson(const nlohmann::ordered_json& json, LedgerTypes types = LedgerTypes::kAll);

}  // namespace cineloom
