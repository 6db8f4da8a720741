#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace cineloom {

// Removes the first character from `text`, which must not be empty. Gives nothing for bytes that
// are not UTF-8.
std::optional<char32_t> TakeCodePoint(std::string_view& text);

// Appends U+FFFD if `code` is no character.
void AppendCodePoint(char32_t code, std::string& text);

bool IsValidUtf8(std::string_view text);

// A letter, digit or accent of any script.
bool IsLetterOrDigit(char32_t code);

// Valid UTF-8 without control characters, invisible marks or outer white space. Keeps line breaks.
std::string CleanText(std::string_view text);

// Like CleanText, with each run of white space as one space. A line break between Chinese or
// Japanese characters leaves no space.
std::string OneLine(std::string_view text);

// Equal for names that differ only in case, width, spacing or how accents are composed.
std::string NameKey(std::string_view name);

// The longest start of `text` that fits in `max_bytes` without splitting a character.
std::string_view Utf8Prefix(std::string_view text, size_t max_bytes);

// A user's value for a message: on one line, shortened, in quotes.
std::string QuoteValue(std::string_view value);

}  // namespace cineloom
