#include "perceive/spoken_words.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

struct Letter {
  char32_t code = 0;
  // The tokens that hold its first and its last byte.
  int first_token = 0;
  int last_token = 0;
};

// Drops bytes that are not UTF-8.
std::vector<Letter> CharactersOf(const std::vector<HeardToken>& tokens) {
  std::string bytes;
  std::vector<int> token_of_byte;
  for (int i = 0; i < std::ssize(tokens); ++i) {
    bytes += tokens[i].text;
    token_of_byte.resize(bytes.size(), i);
  }
  std::vector<Letter> characters;
  for (std::string_view rest = bytes; !rest.empty();) {
    const int first = token_of_byte[bytes.size() - rest.size()];
    const auto code = TakeCodePoint(rest);
    if (code && *code != U'\uFFFD')
      characters.push_back({*code, first, token_of_byte[bytes.size() - rest.size() - 1]});
  }
  return characters;
}

void RemoveNotes(std::vector<Letter>& characters) {
  constexpr std::u32string_view kOpening = U"[(（【*♪♫";
  constexpr std::u32string_view kClosing = U"])）】*♪♫";
  for (auto at = characters.begin(); at != characters.end();) {
    const size_t kind = kOpening.find(at->code);
    // Asterisks within a word stand for its letters.
    const bool masks = at->code == U'*' && at != characters.begin() &&
                       (IsLetterOrDigit(at[-1].code) || at[-1].code == U'*');
    if (kind == std::u32string_view::npos || masks) {
      ++at;
      continue;
    }
    const auto closing = std::ranges::find(at + 1, characters.end(), kClosing[kind], &Letter::code);
    at = characters.erase(at, closing == characters.end() ? at + 1 : closing + 1);
  }
}

bool LacksSpaces(std::string_view language) {
  constexpr std::array<std::string_view, 8> kLanguages{"bo", "ja", "km",  "lo",
                                                       "my", "th", "yue", "zh"};
  return std::ranges::find(kLanguages, language) != kLanguages.end();
}

std::string LettersOf(std::string_view text) {
  std::string letters;
  while (!text.empty()) {
    const auto code = TakeCodePoint(text);
    if (code && IsLetterOrDigit(*code)) AppendCodePoint(*code, letters);
  }
  return AsciiLower(letters);
}

// Signs that stand alone are a change of speaker, or else belong to the word before.
std::vector<SpokenWord> WithoutLoneSigns(std::vector<SpokenWord> words) {
  std::vector<SpokenWord> kept;
  bool new_turn = false;
  for (SpokenWord& word : words) {
    const std::string_view bare = Trim(word.text);
    const bool lettered = word.tokens > 0;
    const bool turn = bare == "-" || bare.starts_with(">>") ||
                      (lettered && bare[0] == '-' && (bare[1] < '0' || bare[1] > '9'));
    new_turn = new_turn || turn;
    if (lettered) {
      if (turn) word.text = " " + std::string(bare.substr(bare.find_first_not_of("->")));
      word.new_turn = std::exchange(new_turn, false);
      kept.push_back(std::move(word));
    } else if (!turn && !bare.empty() && !kept.empty()) {
      kept.back().text += word.text;
    }
  }
  return kept;
}

}  // namespace

std::vector<SpokenWord> WordsOf(const Hearing& hearing) {
  std::vector<Letter> characters = CharactersOf(hearing.tokens);
  RemoveNotes(characters);
  const bool unspaced = LacksSpaces(hearing.language);

  std::vector<SpokenWord> words;
  int counted = -1;
  for (const Letter& character : characters) {
    const bool letter = IsLetterOrDigit(character.code);
    const bool fresh_token = character.first_token > counted;
    if (words.empty() || character.code == U' ' ||
        (unspaced && letter && character.code > 0x7F && fresh_token && words.back().tokens > 0)) {
      words.emplace_back();
    }
    SpokenWord& word = words.back();
    AppendCodePoint(character.code, word.text);
    // Punctuation takes no time to say, and Whisper is often rightly unsure of it.
    if (!letter) continue;
    if (word.tokens == 0) {
      word.start_ms =
          character.first_token == 0 ? 0 : hearing.tokens[character.first_token - 1].end_ms;
      counted = character.first_token - 1;
    }
    for (int i = std::max(counted + 1, character.first_token); i <= character.last_token; ++i) {
      word.end_ms = std::max(word.start_ms, hearing.tokens[i].end_ms);
      word.log_probability += hearing.tokens[i].log_probability;
      ++word.tokens;
    }
    counted = character.last_token;
  }
  return WithoutLoneSigns(std::move(words));
}

bool RemoveLoops(std::vector<SpokenWord>& words) {
  // People do say "no, no, no, no", and a sentence twice over.
  constexpr int64_t kLeastRepeats = 3;
  constexpr int64_t kLeastWords = 12;
  std::vector<std::string> keys;
  keys.reserve(words.size());
  for (const SpokenWord& word : words) keys.push_back(LettersOf(word.text));

  const size_t before = words.size();
  for (int64_t period = 1; period * kLeastRepeats <= std::ssize(keys); ++period) {
    for (int64_t first = 0; first + period < std::ssize(keys); ++first) {
      int64_t end = first + period;
      while (end < std::ssize(keys) && keys[end] == keys[end - period]) ++end;
      if (end - first < std::max(period * kLeastRepeats, kLeastWords)) continue;
      keys.erase(keys.begin() + first + period, keys.begin() + end);
      words.erase(words.begin() + first + period, words.begin() + end);
    }
  }
  return words.size() < before;
}

}  // namespace cineloom
