#pragma once

#include <filesystem>
#include <string>

#include "schema/llm.pb.h"

namespace cineloom {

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

}  // namespace cineloom
