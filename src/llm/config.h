#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "schema/llm.pb.h"

namespace cineloom {

struct AgentKind {
  std::string_view name;
  // It shows its model pictures, unless the user forbids that.
  bool shows_pictures = false;
  // An entry without a url may leave this agent out. It then uses the entry of narrate.
  bool optional = false;
};

// All who may ask a language model.
inline constexpr auto kAgents = std::to_array<AgentKind>(
    {{"describe", true}, {"narrate", false}, {"plan", false, true}, {"judge", true, true}});

// What the command line and the job file say; empty where they are silent.
struct ReasonerRequest {
  std::filesystem::path config;
  std::string name;
  std::string url;
  std::string model;
  bool no_pictures = false;
  bool replay = false;
  // Comes before a complaint about `name`.
  std::string place;
};

// Gives a server for every agent but those left to the built-in reasoner. Throws Error(kUsage).
Reasoner ChooseReasoner(const ReasonerRequest& request);

// The same with the servers of these agents alone.
Reasoner OnlyAgents(const Reasoner& reasoner, const std::vector<std::string_view>& agents);

// How many open requests keep the widest of its servers busy.
int MostInFlight(const Reasoner& reasoner);

// Whether it is one that the user runs on this machine.
bool IsOwnServer(const Server& server);

// Throws Error(kUsage) unless a budget can be kept: every server has prices, or is the user's own.
void RequirePrices(const Reasoner& reasoner);

}  // namespace cineloom
