#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "bench/judging_json.h"

namespace cineloom {
class BenchmarkSettings;
class Server;
}  // namespace cineloom

namespace cineloom::judging {

struct PromptName {
  // Of configs/judges/NAME.txt.
  std::string_view own;
  // Of the file in the official scorer's folder of prompts.
  std::string_view official;
};

// A benchmark's prompts: Cineloom's own, or all of those in the folder `prompt-dir`.
class JudgePrompts {
 public:
  // Throws Error(kUsage).
  JudgePrompts(std::span<const PromptName> names, const BenchmarkSettings& settings);

  const std::string& Text(std::string_view own_name) const;

  // For scores.json: who judged, how it was shown the videos, and with which prompts.
  Json Record(const Server& server) const;

  // Differs for any judge or prompts that might answer otherwise.
  std::string Key(const Server& server) const;

 private:
  // Empty for Cineloom's own.
  std::filesystem::path folder_;
  std::map<std::string, std::string, std::less<>> texts_;
  // By the name of the file.
  Json hashes_ = Json::object();
};

}  // namespace cineloom::judging
