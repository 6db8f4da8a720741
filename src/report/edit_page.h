#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "report/html.h"

namespace cineloom {

// Gives the folder of an edit's archives, or an empty path if that is not known. Asked only when a
// page is written.
using ArchivesOfEdit = std::function<std::filesystem::path(const std::filesystem::path& edit)>;

enum class PageFor { kCompiled, kAny };

// Writes the edit's report.html if it is missing or was made of another result.json, and returns
// its card. The card of an edit that gets no page lacks "key".
nlohmann::ordered_json RefreshEditPage(const std::filesystem::path& edit,
                                       const ArchivesOfEdit& archives_of, PageFor which);

// The card of an edit, from its result alone.
nlohmann::ordered_json EditCard(const nlohmann::ordered_json& result);

// "good", "warn" or "bad".
std::string_view ToneOfStatus(std::string_view status);

}  // namespace cineloom
