#pragma once

#include <string>
#include <vector>

namespace cineloom {

class Model;
class Toolkit;
struct JobSpec;

// Loads the model, so that a wrong file is found before the job starts rather than by each film in
// turn. Throws Error(kUsage).
void CheckModel(const std::string& role, const Model& model);

// What was chosen and what is missing, a line each.
std::vector<std::string> DescribeToolkit(const Toolkit& toolkit);

// If the job plans, adds the planner's models to its toolkit, and to its notes what was chosen and
// what is missing. Throws as ChoosePlanningToolkit does.
void AddPlanningModels(JobSpec& spec);

}  // namespace cineloom
