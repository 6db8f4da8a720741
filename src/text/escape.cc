#include "text/escape.h"

#include <fmt/format.h>

#include "text/utf8.h"

namespace cineloom {

std::string EscapeMarkup(std::string_view text) {
  constexpr char32_t kUnwritable = 0xFFFD;
  std::string escaped;
  escaped.reserve(text.size());
  while (!text.empty()) {
    const char32_t code = TakeCodePoint(text).value_or(kUnwritable);
    if (std::u32string_view(U"&<>\"'\t\n\r").find(code) != std::u32string_view::npos) {
      escaped += fmt::format("&#{};", static_cast<int>(code));
    } else {
      AppendCodePoint(code < 0x20 || code == 0xFFFE || code == 0xFFFF ? kUnwritable : code,
                      escaped);
    }
  }
  return escaped;
}

std::string EscapeUrlPath(const std::filesystem::path& path) {
  std::string escaped;
  for (const char byte : path.native()) {
    const auto code = static_cast<unsigned char>(byte);
    if ((code < 0x80 && IsLetterOrDigit(code)) ||
        std::string_view("/-._~").find(byte) != std::string_view::npos) {
      escaped += byte;
    } else {
      escaped += fmt::format("%{:02X}", code);
    }
  }
  return escaped;
}

}  // namespace cineloom
