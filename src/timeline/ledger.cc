#include "timeline/ledger.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "timeline/ledger_rules.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;

RuleVerdict Judge(const LedgerEntry& entry, const LedgerFacts& facts, LedgerTypes types) {
  try {
    return FindRule(entry.type, types)(RuleSpec(*entry.spec), facts);
  } catch (const Error& error) {
    throw Error(error.kind(), fmt::format("ledger entry {}: {}", entry.item_id, error.what()));
  }
}

LedgerEntry LedgerEntryFromJson(const Json& json, size_t number) {
  const auto text = [&](const char* key) -> std::string {
    return json.contains(key) && json.at(key).is_string() ? json.at(key).get<std::string>() : "";
  };
  if (text("item_id").empty() || text("type").empty() || !json.contains("spec") ||
      !json.at("spec").is_object()) {
    throw Error(ErrorKind::kBadInput,
                fmt::format(R"(ledger entry number {} needs the texts "item_id" and "type", and )"
                            R"(the object "spec")",
                            number));
  }
  const bool satisfied = json.contains("satisfied") && json.at("satisfied") == true;
  return {text("item_id"), text("type"),      ShareJson(json.at("spec")),
          text("demand"),  satisfied ? 0 : 1, text("evidence")};
}

}  // namespace

void Recompute(const LedgerView& view, Ledger& ledger) {
  const LedgerFacts facts(view);
  for (LedgerEntry& entry : ledger) {
    RuleVerdict verdict = Judge(entry, facts, LedgerTypes::kAll);
    entry.faults = verdict.faults;
    entry.evidence = std::move(verdict.evidence);
  }
}

bool Regresses(const Ledger& before, const Ledger& after) {
  return !std::ranges::equal(before, after, std::greater_equal(), &LedgerEntry::faults,
                             &LedgerEntry::faults);
}

Json LedgerToJson(const Ledger& ledger) {
  Json json = Json::array();
  for (const LedgerEntry& entry : ledger) {
    json.push_back({{"item_id", entry.item_id},
                    {"type", entry.type},
                    {"spec", *entry.spec},
                    {"demand", entry.demand},
                    {"satisfied", entry.satisfied()},
                    {"evidence", entry.evidence}});
  }
  return json;
}

Ledger LedgerFromJson(const Json& json, LedgerTypes types) {
  if (!json.is_array()) throw Error(ErrorKind::kBadInput, "a ledger must be an array of entries");
  // Every rule reads its whole spec even when there are no clips.
  const LedgerView nothing{.target_seconds = 0};
  const LedgerFacts facts(nothing);
  Ledger ledger;
  for (const Json& item : json) {
    ledger.push_back(LedgerEntryFromJson(item, ledger.size() + 1));
    Judge(ledger.back(), facts, types);
  }
  return ledger;
}

}  // namespace cineloom
