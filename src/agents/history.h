#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "timeline/shared_json.h"
#include "timeline/timeline.h"

namespace cineloom {

enum class Agent { kManager, kDirector, kOrchestrator, kEditor, kVerifier, kUser };

// docs/agents.md says what each is, and what it carries.
enum class MessageKind {
  kNote,
  kBrief,
  kBlueprint,
  kExclusion,
  kStage,
  kScope,
  kStory,
  kEvents,
  kShots,
  kFound,
  kMissing,
  kRevision,
  kConcession,
  kPatch,
  kRejection,
  kLedger,
  kTimeline,
  kRefusal,
};

// What the orchestrator checks a stage against, in this order.
enum class Level { kStory, kEvents, kShots };

// NOLINTBEGIN(readability-redundant-member-init): with them, GCC lets callers leave members out.
// One step of the reasoning behind a plan, kept in the edit's history.
struct AgentMessage {
  Agent sender = Agent::kManager;
  Agent receiver = Agent::kUser;
  MessageKind kind = MessageKind::kNote;
  // For people to read.
  std::string text = {};
  // For programs; may be null.
  SharedJson payload = {};
  std::optional<Level> level = {};
  // Both count from 1, and are 0 where they do not apply. A round is one try at a stage, or at the
  // timeline.
  int stage = 0;
  int round = 0;
};
// NOLINTEND(readability-redundant-member-init)

// All that the agents have said to each other about one instruction.
class History {
 public:
  // Later messages belong to that stage and round.
  void Enter(int stage, int round) {
    stage_ = stage;
    round_ = round;
  }

  void Post(AgentMessage message);

  // A message without a payload, to the agent's usual partner. The names are those of the stored
  // history; a kind that it does not know is a note.
  void Say(const char* agent, const char* kind, std::string text);

  // The orchestrator's word that a stage holds at one level, and on what evidence.
  void Confirm(Level level, std::string evidence);

  std::vector<AgentMessage> Take() && { return std::move(messages_); }

 private:
  std::vector<AgentMessage> messages_;
  int stage_ = 0;
  int round_ = 0;
};

nlohmann::ordered_json MessageToJson(const AgentMessage& message);

// Needs only "agent", "kind" and "text", and throws the JSON library's exception without them.
AgentMessage MessageFromJson(const nlohmann::ordered_json& json);

// The timeline that the messages' patches make of an empty one. Throws as ApplyPatch does.
Timeline Replay(const std::vector<AgentMessage>& messages);

}  // namespace cineloom
