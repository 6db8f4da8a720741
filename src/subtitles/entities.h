#pragma once

#include <string>
#include <string_view>

namespace cineloom {

// Decodes HTML's numeric references, and its names for Latin-1 and common punctuation. Anything
// else stays as it is written.
std::string DecodeEntities(std::string_view text);

}  // namespace cineloom
