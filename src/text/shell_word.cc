#include "text/shell_word.h"

#include <algorithm>

#include "text/scan.h"

namespace cineloom {

std::string ShellWord(std::string_view text) {
  const auto plain = [](char c) {
    return IsAsciiLetter(c) || IsAsciiDigit(c) ||
           std::string_view("/._-+:,=@%").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

}  // namespace cineloom
