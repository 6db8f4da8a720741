#include "memory/name_tokens.h"

#include <fmt/format.h>

#include <charconv>

#include "schema/memory.pb.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

// Replaces each token of a row below `rows` by `replace(row)`, and each doubled brace by `brace`.
template <typename Replace>
std::string Rewrite(std::string_view stored, size_t rows, std::string_view brace,
                    const Replace& replace) {
  std::string text;
  while (!stored.empty()) {
    if (stored.starts_with("{{")) {
      text += brace;
      stored.remove_prefix(2);
      continue;
    }
    if (stored.starts_with("{c")) {
      size_t row = 0;
      const char* const end = stored.data() + stored.size();
      const auto [stop, error] = std::from_chars(stored.data() + 2, end, row);
      if (error == std::errc() && stop != end && *stop == '}' && row < rows) {
        text += replace(static_cast<int>(row));
        stored = {stop + 1, end};
        continue;
      }
    }
    text += stored.front();
    stored.remove_prefix(1);
  }
  return text;
}

// Scripts from Thai on mostly put no spaces between words, so any place may end a name there.
bool JoinsWords(char32_t code) { return code < 0xE00 && IsLetterOrDigit(code); }

bool StartsInWord(std::string_view text) {
  return !text.empty() && JoinsWords(TakeCodePoint(text).value_or(0));
}

// The character with the longest name that `text` starts with; -1 if there is none.
int NameAt(const Memory& memory, std::string_view text, bool in_word) {
  int best = -1;
  size_t longest = 0;
  if (in_word && StartsInWord(text)) return best;
  for (int row = 0; row < memory.characters_size(); ++row) {
    const std::string& name = memory.characters(row).name();
    if (name.size() <= longest || !text.starts_with(name)) continue;
    if (StartsInWord(name) && StartsInWord(text.substr(name.size()))) continue;
    best = row;
    longest = name.size();
  }
  return best;
}

}  // namespace

std::string TokenOf(int character) { return fmt::format("{{c{}}}", character); }

std::string Verbatim(std::string_view text) {
  std::string stored;
  for (const char byte : text) stored.append(byte == '{' ? 2 : 1, byte);
  return stored;
}

std::string Tokenise(const Memory& memory, std::string_view text) {
  std::string stored;
  bool quoted = false;
  bool in_word = false;
  while (!text.empty()) {
    if (const int row = quoted ? -1 : NameAt(memory, text, in_word); row >= 0) {
      stored += TokenOf(row);
      text.remove_prefix(memory.characters(row).name().size());
      in_word = false;
      continue;
    }
    const char32_t code = TakeCodePoint(text).value_or(U'\uFFFD');
    if (code == '"') quoted = !quoted;
    if (code == U'“' || code == U'「') quoted = true;
    if (code == U'”' || code == U'」') quoted = false;
    if (code == '{') stored += '{';
    AppendCodePoint(code, stored);
    in_word = JoinsWords(code);
  }
  return stored;
}

std::string Spell(const Memory& memory, std::string_view stored) {
  return Rewrite(stored, memory.characters_size(), "{",
                 [&](int row) { return memory.characters(row).name(); });
}

std::string RepointTokens(std::span<const int> places, std::string_view stored) {
  return Rewrite(stored, places.size(), "{{", [&](int row) { return TokenOf(places[row]); });
}

}  // namespace cineloom
