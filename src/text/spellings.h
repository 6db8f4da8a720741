#pragma once

#include <set>
#include <string>
#include <string_view>

namespace cineloom {

// The name itself, and with its accents composed (NFC) and apart (NFD), as macOS stores them.
std::set<std::string> UnicodeSpellings(std::string_view name);

}  // namespace cineloom
