#pragma once

#include <string>
#include <string_view>

namespace cineloom {

// A name's consonants, coarsely enough that its spellings in Latin letters and in ideographs
// mostly agree.
std::string SoundOfName(std::string_view name);

}  // namespace cineloom
