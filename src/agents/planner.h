#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "timeline/timeline.h"

namespace cineloom {

class Corpus;
class Instruction;

// One step of the reasoning behind a plan, kept in the edit's history.
struct AgentMessage {
  // "manager", "director" or "orchestrator".
  std::string agent;
  std::string kind;
  std::string text;
};

struct Plan {
  // Empty when the instruction is refused, and only then.
  Timeline timeline;
  // Why the footage cannot support the instruction.
  std::optional<std::string> refusal;
  // The parts of the instruction that the timeline does not carry out.
  std::vector<std::string> warnings;
  std::vector<AgentMessage> history;
};

// Turns instructions into timelines over one corpus. Safe to use from several threads.
class Planner {
 public:
  virtual ~Planner() = default;

  // Changes whenever the same instruction and corpus could give another plan.
  virtual std::string Version() const = 0;

  // A refusal says that the footage lacks something. Whatever only keeps us from knowing, such as
  // an unreadable archive or films with no text to search, throws Error instead.
  virtual Plan MakePlan(const Instruction& instruction) const = 0;
};

// The planner that needs no model: it matches words against dialogue and descriptions.
std::unique_ptr<Planner> MakeBuiltInPlanner(std::shared_ptr<const Corpus> corpus);

}  // namespace cineloom
