#include "text/utf8.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/uscript.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/error.h"
#include "text/scan.h"
#include "text/strings.h"

namespace cineloom {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

bool IsSpace(char32_t code) { return u_isUWhiteSpace(static_cast<UChar32>(code)) != 0; }

// The zero-width joiner and non-joiner are not here: Persian and emoji need them.
bool IsInvisible(char32_t code) {
  const auto character = static_cast<UChar32>(code);
  return u_charType(character) == U_CONTROL_CHAR ||
         u_hasBinaryProperty(character, UCHAR_BIDI_CONTROL) != 0 || code == 0xAD ||
         code == 0x200B || code == 0x2060 || code == 0xFEFF;
}

// Korean is as wide as Chinese, but puts spaces between its words.
bool IsWrittenWithoutSpaces(char32_t code) {
  const auto character = static_cast<UChar32>(code);
  const int width = u_getIntPropertyValue(character, UCHAR_EAST_ASIAN_WIDTH);
  return (width == U_EA_WIDE || width == U_EA_FULLWIDTH) &&
         u_getIntPropertyValue(character, UCHAR_SCRIPT) != USCRIPT_HANGUL;
}

// The rest of a terminal's colour code, which comes along with text copied from a log.
void SkipColourCode(std::string_view& text) {
  std::string_view ahead = text;
  if (!TakePrefix(ahead, "[")) return;
  TakeAnyOf(ahead, "0123456789;");
  if (TakePrefix(ahead, "m")) text = ahead;
}

}  // namespace

std::optional<char32_t> TakeCodePoint(std::string_view& text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  const auto length = static_cast<int32_t>(std::min<size_t>(text.size(), U8_MAX_LENGTH));
  int32_t used = 0;
  UChar32 code = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro.
  U8_NEXT(bytes, used, length, code);
  text.remove_prefix(used);
  if (code < 0) return std::nullopt;
  return static_cast<char32_t>(code);
}

void AppendCodePoint(char32_t code, std::string& text) {
  if (code > 0x10FFFF || U_IS_SURROGATE(code)) code = kReplacement;
  std::array<char, U8_MAX_LENGTH> bytes{};
  size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, code);
  text.append(bytes.data(), length);
}

bool IsValidUtf8(std::string_view text) {
  while (!text.empty()) {
    if (!TakeCodePoint(text)) return false;
  }
  return true;
}

bool IsLetterOrDigit(char32_t code) {
  return (U_GET_GC_MASK(static_cast<UChar32>(code)) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) !=
         0;
}

std::string CleanText(std::string_view text) {
  std::string clean;
  size_t visible_size = 0;
  while (!text.empty()) {
    const char32_t code = TakeCodePoint(text).value_or(kReplacement);
    if (code == '\r' && text.starts_with('\n')) continue;
    if (code == '\x1B') SkipColourCode(text);
    if (IsSpace(code)) {
      if (!clean.empty()) clean += code == '\n' || code == '\r' ? '\n' : ' ';
    } else if (!IsInvisible(code)) {
      AppendCodePoint(code, clean);
      visible_size = clean.size();
    }
  }
  clean.resize(visible_size);
  return clean;
}

std::string OneLine(std::string_view text) {
  const std::string clean = CleanText(text);
  std::string line;
  char32_t previous = 0;
  char32_t gap = 0;
  for (std::string_view rest = clean; !rest.empty();) {
    const char32_t code = TakeCodePoint(rest).value_or(kReplacement);
    if (code == ' ' || code == '\n') {
      if (gap != '\n') gap = code;
      continue;
    }
    const bool joined =
        gap == '\n' && IsWrittenWithoutSpaces(previous) && IsWrittenWithoutSpaces(code);
    if (gap != 0 && !joined) line += ' ';
    AppendCodePoint(code, line);
    previous = code;
    gap = 0;
  }
  return line;
}

std::string NameKey(std::string_view name) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* folder = icu::Normalizer2::getNFKCCasefoldInstance(status);
  if (U_FAILURE(status) != 0) throw Error(ErrorKind::kSystem, "cannot load ICU's Unicode data");
  std::string key;
  folder->normalize(icu::UnicodeString::fromUTF8(OneLine(name)), status).toUTF8String(key);
  return key;
}

std::string_view Utf8Prefix(std::string_view text, size_t max_bytes) {
  if (text.size() <= max_bytes) return text;
  while (max_bytes > 0 && U8_IS_TRAIL(text[max_bytes])) --max_bytes;
  return text.substr(0, max_bytes);
}

std::string QuoteValue(std::string_view value) {
  const std::string line = OneLine(value);
  const std::string_view shown = Utf8Prefix(line, 80);
  return '"' + std::string(Trim(shown)) + (shown.size() < line.size() ? "...\"" : "\"");
}

}  // namespace cineloom
