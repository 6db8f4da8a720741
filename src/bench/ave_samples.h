#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "bench/judging_json.h"

namespace cineloom::judging::ave {

struct Sample {
  // Of its instruction's file.
  std::string stem;
  // The stem with a final "_N" as ".N". It names the sample's folder.
  std::string name;
  std::string category;
  // As the user would write them.
  std::filesystem::path instruction_file;
  std::filesystem::path checklist_file;
  std::filesystem::path source;
  std::filesystem::path edited;
  // The first fields of its result, from `id` to `checklist_path`.
  Json identity;
  Json checklist;
  // Why it cannot be scored at all; empty if it can.
  std::string fault;
  // An earlier sample has the same name, and so the folder.
  bool is_twin = false;
};

// In the order of their files' names. Throws Error(kUsage) only if `root` is no input folder.
std::vector<Sample> ReadSamples(const std::filesystem::path& root, const std::string& model_name);

inline constexpr auto kObjectiveMetrics = std::to_array<std::string_view>(
    {"lip_sync", "av_sync", "video_aesthetic", "subject_consistency", "motion_smoothness",
     "audio_aesthetic", "speech_quality", "videoclip_video_similarity", "audio_similarity"});

// For each category, the list of its objective metrics.
const Json& Routing();

bool IsRouted(const std::string& category, std::string_view metric);

}  // namespace cineloom::judging::ave
