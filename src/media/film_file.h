#pragma once

#include <filesystem>

namespace cineloom {

// Whether a file met in a folder should be taken for a film. A film's extension is enough, so that
// a broken film is reported and not passed over; other files are judged by their content.
bool LooksLikeFilm(const std::filesystem::path& path);

}  // namespace cineloom
