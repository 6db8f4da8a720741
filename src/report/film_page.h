#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

namespace cineloom {

// ID.report.html, beside ID.h5. No film or edit may have such an id.
std::filesystem::path FilmPagePath(const std::filesystem::path& archive);

// Writes the page if it is missing or was made of another archive, and returns its card.
nlohmann::ordered_json RefreshFilmPage(const std::filesystem::path& archive);

}  // namespace cineloom
