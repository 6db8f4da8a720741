#pragma once

#include <string>
#include <vector>

namespace cineloom {

// Runs this program with `arguments` on `ranks` ranks, through the mpirun that it was built with,
// and returns the exit code. Stop signals are passed on, and the ranks do not outlive this process.
int LaunchRanks(int ranks, const std::vector<std::string>& arguments);

}  // namespace cineloom
