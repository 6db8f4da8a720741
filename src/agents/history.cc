#include "agents/history.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "timeline/patch.h"

namespace cineloom {
namespace {

using Json = nlohmann::ordered_json;

// A stored format, in the order of the enumerators.
constexpr auto kAgentNames = std::to_array<std::string_view>(
    {"manager", "director", "orchestrator", "editor", "verifier", "user"});
constexpr auto kMessageKindNames = std::to_array<std::string_view>(
    {"note", "brief", "blueprint", "exclusion", "stage", "scope", "story", "events", "shots",
     "found", "missing", "revision", "concession", "patch", "rejection", "ledger", "timeline",
     "refusal"});
constexpr auto kLevelNames = std::to_array<std::string_view>({"story", "events", "shots"});
static_assert(kAgentNames.size() == static_cast<size_t>(Agent::kUser) + 1);
static_assert(kMessageKindNames.size() == static_cast<size_t>(MessageKind::kRefusal) + 1);

template <typename Enum, size_t kCount>
std::optional<Enum> EnumNamed(const std::array<std::string_view, kCount>& names,
                              std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

AgentMessage PlainMessage(std::string_view agent, std::string_view kind, std::string text) {
  const Agent sender = EnumNamed<Agent>(kAgentNames, agent).value_or(Agent::kManager);
  return {.sender = sender,
          .receiver = sender == Agent::kDirector ? Agent::kOrchestrator : Agent::kDirector,
          .kind = EnumNamed<MessageKind>(kMessageKindNames, kind).value_or(MessageKind::kNote),
          .text = std::move(text),
          .level = EnumNamed<Level>(kLevelNames, kind)};
}

}  // namespace

void History::Post(AgentMessage message) {
  message.stage = stage_;
  message.round = round_;
  messages_.push_back(std::move(message));
}

void History::Say(const char* agent, const char* kind, std::string text) {
  Post(PlainMessage(agent, kind, std::move(text)));
}

void History::Confirm(Level level, std::string evidence) {
  Post(PlainMessage("orchestrator", kLevelNames[static_cast<size_t>(level)], std::move(evidence)));
}

Json MessageToJson(const AgentMessage& message) {
  Json json{{"agent", kAgentNames[static_cast<size_t>(message.sender)]},
            {"to", kAgentNames[static_cast<size_t>(message.receiver)]},
            {"kind", kMessageKindNames[static_cast<size_t>(message.kind)]}};
  if (message.stage > 0) json["stage"] = message.stage;
  if (message.round > 0) json["round"] = message.round;
  if (message.level) json["level"] = kLevelNames[static_cast<size_t>(*message.level)];
  json["text"] = message.text;
  if (message.payload) json["payload"] = *message.payload;
  return json;
}

AgentMessage MessageFromJson(const Json& json) {
  AgentMessage message = PlainMessage(json.at("agent").get<std::string>(),
                                      json.at("kind").get<std::string>(), json.at("text"));
  message.receiver = EnumNamed<Agent>(kAgentNames, json.value("to", "")).value_or(message.receiver);
  if (json.contains("level"))
    message.level = EnumNamed<Level>(kLevelNames, json.value("level", ""));
  message.stage = json.value("stage", 0);
  message.round = json.value("round", 0);
  if (json.contains("payload")) message.payload = ShareJson(json.at("payload"));
  return message;
}

Timeline Replay(const std::vector<AgentMessage>& messages) {
  Timeline timeline;
  for (const AgentMessage& message : messages) {
    if (message.kind == MessageKind::kPatch && message.payload) {
      timeline = ApplyPatch(timeline, message.payload->value("operations", Json()));
    }
  }
  return timeline;
}

}  // namespace cineloom
