#pragma once

#include <string>
#include <string_view>

namespace cineloom {

// Writes traditional Chinese characters as simplified ones, and leaves other text alone.
std::string SimplifyChinese(std::string_view text);

}  // namespace cineloom
