#pragma once

#include <filesystem>
#include <string>

#include "bench/judging_json.h"

namespace cineloom::refinecut {

// Which entries of a task's record fail, and why if that is known; empty if all pass.
std::string Shortfall(const judging::Json& record);

// Writes scores.json and tasks.csv from the tasks' records, and gives the scores for a terminal.
// `failed` lists the tasks that have no record, as {task_id, error}.
std::string WriteTaskScores(const judging::Json& planner, const judging::Json& records,
                            const judging::Json& failed, const std::filesystem::path& folder);

}  // namespace cineloom::refinecut
