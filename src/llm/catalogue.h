#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "schema/llm.pb.h"

namespace cineloom {

// Holds the key of a server that is no vendor's.
inline constexpr const char* kOwnKeyVariable = "CINELOOM_LLM_API_KEY";

inline constexpr std::string_view kBuiltInName = "built-in";

// The entries of configs/llms.yaml and the prompts, with what a user's file adds and changes.
struct LlmCatalogue {
  struct Entry {
    Server server;
    // The entries that some agents use in place of this one.
    std::map<std::string, std::string> agents;

    // Whether it gives another entry to every agent that must have one, and so needs no server.
    bool DealsOut() const;
  };

  // A server with every default, and as yet no address.
  static Server NewServer(const std::string& name);

  // A vendor's key does not follow to another machine. `url` is as CompleteUrl gives it.
  void SetUrl(const std::string& url, Server& server) const;

  // Another model has the prices of its own entry, or none.
  void SetModel(const std::string& model, Server& server) const;

  std::map<std::string, Entry> entries;
  std::map<std::string, std::string> prompts;
};

// `config` may be empty. Throws Error(kUsage).
LlmCatalogue ReadCatalogue(const std::filesystem::path& config);

// Adds "http://" to an address on this machine. Empty if it is then no http or https URL.
std::string CompleteUrl(std::string_view url);

}  // namespace cineloom
