#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cineloom {

struct ProgramResult {
  bool succeeded = false;
  std::string output;
};

// Runs a program from PATH to its end, and lets it write to our standard error. Nothing if there is
// no such program. Not for a rank, where starting a process can break MPI.
std::optional<ProgramResult> RunProgram(std::vector<std::string> words);

}  // namespace cineloom
