#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bench/benchmark.h"
#include "bench/coinve_checklist.h"

// One round of one batch: the unanswered questions of one type in one case.

namespace cineloom::judging::coinve {

struct BatchRequest {
  std::string cache_name;
  std::string prompt;
  // Empty for a type that needs none.
  std::filesystem::path source;
  std::filesystem::path edited;
  std::vector<Entry> entries;
  // How often these very questions were put before.
  int attempt = 0;
  // After the first failed call.
  double pause_seconds = 0;
};

std::string PackBatch(const BatchRequest& request);

// The unit. Its output is a BatchReply.
std::string AskBatch(const std::string& input, const Workbench& bench);

struct BatchReply {
  explicit BatchReply(const std::string& output);

  // The judge's words, or else why there are none.
  std::string text;
  bool replied = false;
  bool hopeless = false;
  // As in Hearing.
  bool paid = false;
  bool counts = true;
};

struct GivenAnswer {
  // Null if the reply has none for this question.
  Json answer;
  Json reasoning;
};

// One for each of the `count` questions asked. Nothing if the reply cannot be parsed.
std::optional<std::vector<GivenAnswer>> ParseAnswers(std::string_view reply, size_t count);

}  // namespace cineloom::judging::coinve
