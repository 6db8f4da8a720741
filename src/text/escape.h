#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cineloom {

// `text` for the content or a quoted attribute of HTML or XML. What XML cannot hold becomes U+FFFD.
std::string EscapeMarkup(std::string_view text);

// A path as the path of a URL. Every byte is encoded that could mean something else there.
std::string EscapeUrlPath(const std::filesystem::path& path);

// For an absolute path.
inline std::string FileUri(const std::filesystem::path& path) {
  return "file://" + EscapeUrlPath(path);
}

}  // namespace cineloom
