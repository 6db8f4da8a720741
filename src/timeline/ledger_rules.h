#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "timeline/ledger.h"

// What each type of ledger entry means. Only ledger.cc and a solver need this.

namespace cineloom {

// For the keys that a spec may leave out.
inline constexpr double kUsualSlackSeconds = 2;
inline constexpr double kUsualSlackBpm = 2;
inline constexpr double kUsualBeatSlackMs = 100;
inline constexpr double kUsualShareOnBeat = 0.8;

// Reads an entry's spec. Throws Error(kBadInput) for a missing key or a value of the wrong kind.
class RuleSpec {
 public:
  explicit RuleSpec(const nlohmann::ordered_json& json) : json_(json) {}

  bool Has(const char* key) const;
  double Number(const char* key) const;
  double Number(const char* key, double otherwise) const;
  std::string Text(const char* key) const;
  std::vector<std::string> Texts(const char* key) const;

 private:
  const nlohmann::ordered_json& At(const char* key) const;

  const nlohmann::ordered_json& json_;
};

// A view, arranged so that no rule has to pass over all clips for each name.
struct LedgerFacts {
  explicit LedgerFacts(const LedgerView& of);

  // The clips that have that id or group, ascending.
  std::span<const size_t> Places(const std::string& name) const;

  const LedgerView& view;
  // When each clip starts, and then when the last ends.
  std::vector<double> starts;
  std::unordered_map<std::string_view, std::vector<size_t>> places;
};

struct RuleVerdict {
  int faults = 0;
  std::string evidence;
};

using LedgerRule = RuleVerdict (*)(const RuleSpec&, const LedgerFacts&);

// Throws Error(kBadInput) if there is no such type.
LedgerRule FindRule(std::string_view type, LedgerTypes types);

}  // namespace cineloom
