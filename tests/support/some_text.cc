#include "support/some_text.h"

#include <array>

#include "text/utf8.h"

namespace cineloom {
namespace {

std::string AsUtf16(std::string_view text, bool big_endian) {
  std::string bytes;
  const auto add = [&](char32_t unit) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  };
  while (!text.empty()) {
    const char32_t code = TakeCodePoint(text).value_or(0);
    if (code > 0xFFFF) add(0xD800 + ((code - 0x10000) >> 10));
    add(code > 0xFFFF ? 0xDC00 + (code & 0x3FF) : code);
  }
  return bytes;
}

}  // namespace

std::string SomeLine(Dice& dice) {
  constexpr auto kFirst = std::to_array<std::string_view>({"Rain", "Éloïse", "Ночь", "港口"});
  constexpr auto kLater = std::to_array<std::string_view>(
      {" falls", ",", "; then", " \"so\"", " 42", ": yes", " #7", " 2<3", " & co", "'s", " | or",
       " [sic]", " 🌧", " 回家", " // not", " /* it */", ",]", " 12:30", "?"});
  std::string line(dice.Pick(kFirst));
  for (size_t count = dice.Below(6); count > 0; --count) line += dice.Pick(kLater);
  return line;
}

std::string SavedSomehow(std::string_view text, Dice& dice) {
  constexpr auto kLineEnds = std::to_array<std::string_view>({"\n", "\r\n", "\r"});
  const std::string_view line_end = dice.Pick(kLineEnds);
  const bool wide = dice.OneIn(3);
  std::string saved = wide || dice.OneIn(2) ? "\uFEFF" : "";
  if (dice.OneIn(2) && text.ends_with('\n')) text.remove_suffix(1);
  for (const char& byte : text) saved += byte == '\n' ? line_end : std::string_view(&byte, 1);
  return wide ? AsUtf16(saved, dice.OneIn(2)) : saved;
}

}  // namespace cineloom
