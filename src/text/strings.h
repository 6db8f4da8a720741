#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cineloom {

// Removes ASCII white space from both ends.
std::string_view Trim(std::string_view text);

// Lowers A to Z only: for keywords and file extensions.
std::string AsciiLower(std::string_view text);

// Keeps empty pieces.
std::vector<std::string_view> Split(std::string_view text, char separator);

// "1 shot" or "2 shots", for nouns whose plural adds an s.
std::string Counted(int64_t count, std::string_view noun);

}  // namespace cineloom
