#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agents/editor_settings.h"
#include "agents/history.h"
#include "timeline/ledger.h"
#include "timeline/timeline.h"

namespace cineloom {

class Catalogue;
class Instruction;
class Thinker;

struct Plan {
  // Empty when the instruction is refused, and only then.
  Timeline timeline;
  // Why the footage cannot support the instruction.
  std::optional<std::string> refusal;
  // The parts of the instruction that the timeline does not carry out.
  std::vector<std::string> warnings;
  std::vector<AgentMessage> history;
  // How the timeline stands against the instruction's checkable demands.
  Ledger ledger = {};  // NOLINT(readability-redundant-member-init): callers may leave it out.
};

// Runs the agents' loop. A refusal says that the footage lacks something. Whatever only keeps us
// from knowing, such as an unreadable archive or films with no text to search, throws Error
// instead.
Plan MakePlan(const Catalogue& catalogue, const Instruction& instruction, Thinker& thinker,
              const EditorSettings& settings = {});

}  // namespace cineloom
