#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

#include "schema/llm.pb.h"

namespace cineloom {

struct AgentKind {
  std::string_view name;
  // It shows its model pictures, unless the user forbids that.
  bool shows_pictures = false;
};

// All who may ask a language model.
inline constexpr auto kAgents = std::to_array<AgentKind>({{"describe", true}, {"narrate", false}});

// What the command line and the job file say; empty where they are silent.
struct ReasonerRequest {
  std::filesystem::path config;
  std::string name;
  std::string url;
  std::string model;
  bool no_pictures = false;
  bool replay = false;
};

// Gives a server for every agent, or none for the built-in reasoner. Throws Error(kUsage).
Reasoner ChooseReasoner(const ReasonerRequest& request);

// Throws Error(kUsage) unless a budget can be kept: every server has prices, or is the user's own.
void RequirePrices(const Reasoner& reasoner);

}  // namespace cineloom
