#pragma once

#include <optional>

#include "bench/coinve_checklist.h"

// CoinVE-Bench's arithmetic.

namespace cineloom::judging::coinve {

// 1 or 0, or a score from 0 to 10. Nothing for a question that is unscored.
std::optional<double> Mark(const Entry& entry);

// Whether its metric is one of the seven.
bool IsInTotals(const Entry& entry);

enum class Unscored { kLeftOut, kCountedAsZero };

// The content of _stats.json and _per_case.json, but for the time.
Json Statistics(const Checklist& checklist, Unscored unscored);
Json PerCase(const Checklist& checklist);

}  // namespace cineloom::judging::coinve
