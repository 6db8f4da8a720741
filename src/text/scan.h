#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

// Steps for small parsers. Each Take function removes what it matches from the front of `text`.
namespace cineloom {

inline bool IsAsciiDigit(char byte) { return byte >= '0' && byte <= '9'; }

inline bool IsAsciiLetter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

inline bool IsAllDigits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, IsAsciiDigit);
}

inline bool TakePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

template <typename Predicate>
std::string_view TakeWhile(std::string_view& text, Predicate matches) {
  const std::string_view run(text.begin(), std::ranges::find_if_not(text, matches));
  text.remove_prefix(run.size());
  return run;
}

inline std::string_view TakeAnyOf(std::string_view& text, std::string_view bytes) {
  return TakeWhile(text, [&](char byte) { return bytes.find(byte) != std::string_view::npos; });
}

// Takes the text up to `separator`, or all of it, and drops the separator.
inline std::string_view TakeField(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return field;
}

inline std::string_view TakeDigits(std::string_view& text) { return TakeWhile(text, IsAsciiDigit); }

// The value of a run of digits, at most a billion so that it fits an int.
inline int DigitsValue(std::string_view digits) {
  int64_t value = 0;
  for (const char digit : digits) value = std::min<int64_t>(value * 10 + digit - '0', 1000000000);
  return static_cast<int>(value);
}

}  // namespace cineloom
