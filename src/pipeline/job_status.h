#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace cineloom {

double SecondsSince1970();

// The folder's status.json; null if it has none. Throws Error(kBadInput).
nlohmann::ordered_json ReadStatusFile(const std::filesystem::path& folder);

// How the latest job that wrote to any of these folders stands: its status.json, with `folder`,
// with the state `died` if it says `running` and no job lives, and with all that the folders'
// journals have spent. Null if no job has begun. It changes nothing.
nlohmann::ordered_json ReadJobStatus(const std::vector<std::filesystem::path>& folders);

// That, for people.
std::string FormatJobStatus(const nlohmann::ordered_json& status);

}  // namespace cineloom
