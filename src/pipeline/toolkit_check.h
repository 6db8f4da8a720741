#pragma once

#include <string>
#include <vector>

namespace cineloom {

class Toolkit;

// Loads every model, so that a wrong file fails the job before it starts rather than each film in
// turn. Throws Error(kUsage).
void CheckToolkit(const Toolkit& toolkit);

// What was chosen and what is missing, a line each.
std::vector<std::string> DescribeToolkit(const Toolkit& toolkit);

}  // namespace cineloom
