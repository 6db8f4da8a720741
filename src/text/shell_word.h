#pragma once

#include <string>
#include <string_view>

namespace cineloom {

// What a shell reads as the one argument `text`. It has quotes only if it needs them.
std::string ShellWord(std::string_view text);

}  // namespace cineloom
