#pragma once

#include <nlohmann/json_fwd.hpp>

#include "report/html.h"

namespace cineloom {

// For the scores.json of CoinVE-Bench or AVE-Compass: who judged, the tables, and what is missing.
Html ShowJudgedScores(const nlohmann::ordered_json& scores);

}  // namespace cineloom
