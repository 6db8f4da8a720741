#pragma once

#include <filesystem>
#include <string_view>

namespace cineloom {

// The absolute path that `written` means inside `file`: relative to that file's folder, or after
// "~/" to the home folder. Backslashes count as slashes unless a file has that very name.
std::filesystem::path ResolveWrittenPath(const std::filesystem::path& file,
                                         std::string_view written);

}  // namespace cineloom
