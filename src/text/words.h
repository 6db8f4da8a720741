#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace cineloom {

struct Word {
  // A mark is one punctuation sign, symbol or line break. Each ideograph is a Word of its own.
  enum class Kind { kLetters, kNumber, kIdeograph, kMark };

  // Case folded (NFKC), without accents, apostrophes or endings such as "'s" and "'ll".
  std::string text;
  Kind kind = Kind::kLetters;
  // Bytes of the original.
  size_t begin = 0;
  size_t end = 0;
  // ICU's code for the writing system of letters and ideographs.
  int script = 0;
  bool capital = false;
  // An ideograph that, by ICU's dictionary, belongs to the same word as the one before it.
  bool joined = false;
};

// Letters and digits part, so "30s" gives two words. Bytes that are not UTF-8 become marks.
std::vector<Word> SplitWords(std::string_view text);

// Removes English inflections from a folded word: "chased", "chases" and "chasing" give "chase".
std::string Stem(std::string word);

}  // namespace cineloom
