#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

// How texts and queries alike become terms. Changing it needs a new kIndexVersion.

namespace cineloom::search {

// A hash that stands for a word, a pair of ideographs, a name, or a whole text.
using Key = uint64_t;

Key KeyOf(std::string_view text);
Key KeyOfPair(Key first, Key second);

// A word, a number or an ideograph.
struct Token {
  // Of its stem, in simplified characters.
  Key key = 0;
  // The same with its ending, as names are told apart by theirs.
  Key spelling = 0;
  // Bytes of the original.
  size_t begin = 0;
  size_t end = 0;
  // Says little by itself, like "the" or "的".
  bool slight = false;
  bool capital = false;
  bool ideograph = false;
  // An ideograph that directly follows another, and one that is also of the same word.
  bool adjacent = false;
  bool joined = false;
};

std::vector<Token> SplitTokens(std::string_view text);

// The words that are not slight, folded but with their endings. Numbers are left out.
std::vector<std::string> PlainWords(std::string_view text);

// Equal for names that differ only in case, accents, marks or a leading "the". 0 if it has no word.
Key KeyOfName(std::string_view name);

// The terms of entries that name or feature a character, and of those that feature one.
inline Key MentionTerm(Key name) { return KeyOfPair(name, 1); }
inline Key PresenceTerm(Key name) { return KeyOfPair(name, 2); }

struct NameMatch {
  Key name = 0;
  size_t first = 0;
  size_t count = 0;
};

// The places where `tokens` spell one of `names`, from left to right and the longest first.
std::vector<NameMatch> FindNames(std::span<const Token> tokens,
                                 const std::unordered_set<Key>& names);

}  // namespace cineloom::search
