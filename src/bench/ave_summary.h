#pragma once

#include <string>

#include "bench/judging_json.h"

// What is made of all samples' results, each as in its eval_result.json.

namespace cineloom::judging::ave {

// The member `aggregation` of the results file.
Json Aggregate(const Json& results);

std::string ResultsCsv(const Json& results);

// For ScoreSheet::tables.
Json SummaryTables(const Json& results);

// The objective metrics that some sample should have and lacks, each with how many do and why.
Json MissingMetrics(const Json& results);

}  // namespace cineloom::judging::ave
