#include "llm/config.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "base/environment.h"
#include "base/error.h"
#include "llm/catalogue.h"
#include "llm/endpoint.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

[[noreturn]] void Fail(const std::string& message) { throw Error(ErrorKind::kUsage, message); }

LlmCatalogue::Entry NamedEntry(const LlmCatalogue& catalogue, const ReasonerRequest& request) {
  const std::string& name = request.name;
  if (name.empty()) return {LlmCatalogue::NewServer("url"), {}};
  const auto found = catalogue.entries.find(name);
  if (found != catalogue.entries.end()) return found->second;
  if (name.find("://") != std::string::npos) Fail("--llm takes a name; give a URL with --llm-url");
  Fail(fmt::format("{}there is no language model {}; there are {}, {}", request.place,
                   QuoteValue(name), kBuiltInName,
                   fmt::join(std::views::keys(catalogue.entries), ", ")));
}

// How a model thinks and counts pictures goes with the model.
void AdoptSettings(const LlmCatalogue& catalogue, Server& server) {
  for (const auto& [name, entry] : catalogue.entries) {
    const Server& twin = entry.server;
    if (twin.model() != server.model() || twin.api() != server.api()) continue;
    server.set_thinking_tokens(twin.thinking_tokens());
    server.set_picture_tokens(twin.picture_tokens());
    server.set_options(twin.options());
    return;
  }
}

void Override(const LlmCatalogue& catalogue, const ReasonerRequest& request, Server& server) {
  if (!request.url.empty()) {
    const std::string url = CompleteUrl(request.url);
    if (url.empty()) Fail("--llm-url must be an address that starts with http:// or https://");
    catalogue.SetUrl(url, server);
    server.add_chosen("url");
  }
  if (!request.model.empty() && request.model != server.model()) {
    const bool replaces = !server.model().empty();
    catalogue.SetModel(request.model, server);
    server.add_chosen("model");
    if (replaces) AdoptSettings(catalogue, server);
  }
}

// A Slurm job starts the server on one of its nodes, which the others cannot reach by loopback.
void MoveToTheJobsServer(Server& server) {
  const std::string url = EnvironmentVariable("CINELOOM_LOCAL_LLM_URL");
  if (url.empty() || !IsOwnServer(server)) return;
  if (CompleteUrl(url).empty()) Fail("CINELOOM_LOCAL_LLM_URL must start with http:// or https://");
  server.set_url(CompleteUrl(url));
  if (server.key_variables().empty()) server.add_key_variables(kOwnKeyVariable);
  server.set_priced(true);  // It is as free there as on loopback.
}

}  // namespace

bool IsOwnServer(const Server& server) {
  // An entry that takes a vendor's key is a gateway to that vendor, wherever it listens.
  return IsLoopback(server.url()) &&
         std::ranges::count(server.key_variables(), kOwnKeyVariable) == server.key_variables_size();
}

Reasoner ChooseReasoner(const ReasonerRequest& request) {
  const LlmCatalogue catalogue = ReadCatalogue(request.config);
  Reasoner reasoner;
  reasoner.mutable_prompts()->insert(catalogue.prompts.begin(), catalogue.prompts.end());
  const bool overridden = !request.url.empty() || !request.model.empty();
  if (request.name == kBuiltInName || (request.name.empty() && request.url.empty())) {
    if (!overridden) return reasoner;
    Fail(request.name.empty() ? "--llm-model needs --llm-url or --llm"
                              : "the built-in reasoner takes no --llm-url or --llm-model");
  }
  LlmCatalogue::Entry entry = NamedEntry(catalogue, request);
  const bool serverless = entry.server.url().empty() && entry.DealsOut();
  if (overridden && (serverless || entry.agents.size() == kAgents.size())) {
    Fail(
        fmt::format("{} gives every agent another entry, so --llm-url and --llm-model do not apply",
                    QuoteValue(request.name)));
  }
  Override(catalogue, request, entry.server);
  for (const AgentKind& agent : kAgents) {
    const std::string name(agent.name);
    if (serverless) entry.agents.try_emplace(name, entry.agents.at("narrate"));
    const auto other = entry.agents.find(name);
    if (other != entry.agents.end() && other->second == kBuiltInName) continue;
    Server& server = (*reasoner.mutable_servers())[name];
    server =
        other == entry.agents.end() ? entry.server : catalogue.entries.at(other->second).server;
    if (server.api() == Server::GEMINI && server.model().empty()) {
      Fail(fmt::format("{} names no model; give one with --llm-model", QuoteValue(server.name())));
    }
    MoveToTheJobsServer(server);
    server.set_replay(request.replay);
    if (request.no_pictures) {
      server.set_pictures_per_request(0);
      server.add_chosen("pictures_per_request");
    }
  }
  return reasoner;
}

Reasoner OnlyAgents(const Reasoner& reasoner, const std::vector<std::string_view>& agents) {
  Reasoner kept = reasoner;
  for (const auto& [agent, server] : reasoner.servers()) {
    if (std::ranges::count(agents, agent) == 0) kept.mutable_servers()->erase(agent);
  }
  return kept;
}

int MostInFlight(const Reasoner& reasoner) {
  constexpr int kWithoutLimit = 64;
  int most = 1;
  for (const auto& [agent, server] : reasoner.servers())
    most = std::max(most, server.in_flight() > 0 ? server.in_flight() : kWithoutLimit);
  return most;
}

void RequirePrices(const Reasoner& reasoner) {
  for (const AgentKind& agent : kAgents) {
    const auto found = reasoner.servers().find(std::string(agent.name));
    if (found == reasoner.servers().end()) continue;
    const Server& server = found->second;
    if (server.priced() || server.replay() || IsOwnServer(server)) continue;
    Fail(
        fmt::format("no budget can be kept without the prices of {}; give it an entry with "
                    "input_price and output_price in a --config file",
                    ServerLabel(server)));
  }
}

}  // namespace cineloom
