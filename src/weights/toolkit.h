#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "schema/toolkit.pb.h"

namespace cineloom {

struct ToolkitRequest {
  // Empty is the default profile, which goes on without what it cannot have.
  std::string profile;
  std::vector<std::filesystem::path> folders;
  // Each takes its role's place in the profile, or adds that role and those that it needs.
  std::vector<std::string> models;
  bool ocr = false;
};

// Throws Error(kUsage) if the model cannot serve in that role.
using ModelCheck = std::function<void(const std::string& role, const Model&)>;

// Finds a model for each role that passes `check`. What is missing is fetched into the cache,
// unless folders are given. One Lack stands for a role and those that are useless without it.
// Throws Error(kUsage), listing all that was asked for by name and cannot be had, or
// Error(kStopped).
Toolkit ChooseToolkit(const ToolkitRequest& request, const ModelCheck& check = {});

// Finds only the models that search and its index use, whatever the profile. Fetches nothing. Each
// that is missing is a Lack, unless it was asked for by name: then this throws Error(kUsage).
Toolkit ChooseSearchToolkit(const ToolkitRequest& request, const ModelCheck& check = {});

// Finds the profile's models for planning, and fetches as ChooseToolkit does, but loads none.
// `entails` is false for a planner that has no use for entailment. Each that is missing is a Lack,
// unless it was asked for by name: then this throws Error(kUsage).
Toolkit ChoosePlanningToolkit(const ToolkitRequest& request, bool entails);

// Finds DINOv2 as `scenery`, for AVE-Compass, and fetches as ChooseToolkit does. If it is missing
// that is a Lack, unless it was asked for by name: then this throws Error(kUsage).
Toolkit ChooseScoringToolkit(const ToolkitRequest& request);

// Fetches what is missing, into the first folder if any is given. All that cannot be had is a Lack.
// With `wanted`, it leaves out the other roles.
using RoleFilter = std::function<bool(const std::string& role)>;
Toolkit FetchToolkit(const ToolkitRequest& request, const RoleFilter& wanted = {});

// Null if the role is not set.
const Model* ModelFor(const Toolkit& toolkit, const std::string& role);

}  // namespace cineloom
