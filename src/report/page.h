#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "report/html.h"

// A page is one file, with its pictures, style and script inside. Its first line is a card: a few
// facts as JSON, from which the folder's page lists it without opening what it was made from.

namespace cineloom {

inline constexpr std::string_view kReportName = "report.html";

// Differs for other `source`, and for releases that would make another page of it.
std::string PageKey(std::string_view source);

// Leaves a file alone that has this content already. `up` links to the folder's page, if not empty.
void WritePage(const std::filesystem::path& path, const nlohmann::ordered_json& card,
               std::string_view title, std::string_view up, const Html& body);

// An empty object if there is no such page.
nlohmann::ordered_json ReadCard(const std::filesystem::path& page);

// Likewise, for a whole file that should hold an object.
nlohmann::ordered_json ReadJsonObject(const std::filesystem::path& path);

// Empty if the member is missing or null.
std::string TextAt(const nlohmann::ordered_json& object, const char* key);

}  // namespace cineloom
