#pragma once

#include <string>
#include <utility>
#include <vector>

namespace cineloom {

// One step of the reasoning behind a plan, kept in the edit's history.
struct AgentMessage {
  // "manager", "director" or "orchestrator".
  std::string agent;
  std::string kind;
  std::string text;
};

// What the orchestrator checks a stage against, in this order.
enum class Level { kStory, kEvents, kShots };

// All that the agents have said to each other about one instruction.
class History {
 public:
  void Say(const char* agent, const char* kind, std::string text) {
    messages_.push_back({agent, kind, std::move(text)});
  }

  // The orchestrator's word that a stage holds at one level, and on what evidence.
  void Confirm(Level level, std::string evidence) {
    Say("orchestrator", level == Level::kStory ? "story" : "events", std::move(evidence));
  }

  std::vector<AgentMessage> Take() && { return std::move(messages_); }

 private:
  std::vector<AgentMessage> messages_;
};

}  // namespace cineloom
