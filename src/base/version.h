#pragma once

#include <string_view>

namespace cineloom {

// This release of Cineloom, such as "0.1.0".
std::string_view Version();

}  // namespace cineloom
