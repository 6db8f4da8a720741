#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "agents/history.h"

namespace cineloom {

class Catalogue;
class Thinker;

// What the agents share while they work on one instruction.
struct Desk {
  const Catalogue& catalogue;
  Thinker& thinker;
  History history;
  // For the user, each said once.
  std::vector<std::string> warnings;

  void Warn(const std::string& warning) {
    if (std::ranges::find(warnings, warning) == warnings.end()) warnings.push_back(warning);
  }
  void WarnAll(const std::vector<std::string>& more) {
    for (const std::string& warning : more) Warn(warning);
  }
};

}  // namespace cineloom
