#pragma once

#include <string>
#include <string_view>

namespace cineloom {

// The ISO 639-1 code for a code, locale or name: "eng", "en-US", "English", "chi", "chs", "中文".
// Empty for "und" and for a word that is no language.
std::string NormaliseLanguage(std::string_view tag);

// Tells Chinese, Japanese, Korean and seven western European languages by their script or their
// commonest words. Empty for other languages, and for too little text.
std::string GuessLanguage(std::string_view text);

}  // namespace cineloom
