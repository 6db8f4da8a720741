#include "text/words.h"

#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utext.h>

#include <algorithm>
#include <memory>

#include "base/error.h"

namespace cineloom {
namespace {

void Check(UErrorCode status) {
  if (U_FAILURE(status) != 0) {
    throw Error(ErrorKind::kSystem, std::string("ICU cannot split words: ") + u_errorName(status));
  }
}

std::string Fold(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* fold = icu::Normalizer2::getNFKCCasefoldInstance(status);
  const icu::Normalizer2* decompose = icu::Normalizer2::getNFDInstance(status);
  Check(status);
  icu::UnicodeString letters =
      decompose->normalize(fold->normalize(icu::UnicodeString::fromUTF8(text), status), status);
  Check(status);
  letters.findAndReplace(u"’", u"'");
  // Only the accents of alphabets go: in other scripts, combining marks are vowels.
  for (int i = letters.length() - 1; i >= 0; --i) {
    if (letters[i] >= 0x300 && letters[i] <= 0x36f) letters.remove(i, 1);
  }
  std::string folded;
  return letters.toUTF8String(folded);
}

Word::Kind KindOfCode(UChar32 letter) {
  if (u_isdigit(letter) != 0) return Word::Kind::kNumber;
  if (u_hasBinaryProperty(letter, UCHAR_IDEOGRAPHIC) != 0) return Word::Kind::kIdeograph;
  const bool spelled = (U_GET_GC_MASK(letter) & (U_GC_L_MASK | U_GC_M_MASK)) != 0;
  return spelled ? Word::Kind::kLetters : Word::Kind::kMark;
}

// Whether `letter`, inside one of ICU's words, carries `word` on.
bool Extends(const Word& word, UChar32 letter) {
  if (word.kind == Word::Kind::kNumber) return KindOfCode(letter) == word.kind || letter == '.';
  return word.kind == Word::Kind::kLetters &&
         (KindOfCode(letter) == word.kind || letter == '\'' || letter == U'’');
}

void SplitSegment(UText* text, int64_t begin, int64_t end, std::vector<Word>& words) {
  const size_t first = words.size();
  for (int64_t at = begin; at < end; at = utext_getNativeIndex(text)) {
    const UChar32 letter = utext_next32From(text, at);
    const auto next = static_cast<size_t>(utext_getNativeIndex(text));
    if (letter != '\n' && u_isUWhiteSpace(letter) != 0) continue;
    const bool inside = words.size() > first;
    if (inside && Extends(words.back(), letter)) {
      words.back().end = next;
      continue;
    }
    UErrorCode status = U_ZERO_ERROR;
    words.push_back({.text = {},
                     .kind = KindOfCode(letter),
                     .begin = static_cast<size_t>(at),
                     .end = next,
                     .script = uscript_getScript(letter, &status),
                     .capital = u_isupper(letter) != 0,
                     .joined = inside && KindOfCode(letter) == Word::Kind::kIdeograph});
  }
}

// The word as consonants and vowels: "chase" gives "ccvcv".
std::string Shape(std::string_view word) {
  std::string shape;
  for (const char letter : word) {
    const bool vowel = std::string_view("aeiou").find(letter) != std::string_view::npos ||
                       (letter == 'y' && shape.ends_with('c'));
    shape += vowel ? 'v' : 'c';
  }
  return shape;
}

// One syllable that a silent "e" would change, as in "hop" and "hope".
bool IsShort(std::string_view word) {
  const std::string shape = Shape(word);
  return shape.ends_with("cvc") && shape.find("vc") == shape.size() - 2 &&
         std::string_view("wxy").find(word.back()) == std::string_view::npos;
}

void RemoveTense(std::string& word) {
  const size_t ending = word.ends_with("ing") ? 3 : 2;
  if (ending == 2 && (!word.ends_with("ed") || word.ends_with("eed"))) return;
  const std::string root = word.substr(0, word.size() - ending);
  if (root.size() < 2 || Shape(root).find('v') == std::string::npos) return;
  word = root;
  const bool doubled = word.size() > 3 && word.back() == word[word.size() - 2];
  if (doubled && std::string_view("bdgmnprt").find(word.back()) != std::string_view::npos) {
    word.pop_back();
  } else if (IsShort(word)) {
    word += 'e';
  }
}

}  // namespace

std::vector<Word> SplitWords(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  // Making an iterator costs more than splitting a line, and one cannot be shared by threads.
  thread_local const std::unique_ptr<icu::BreakIterator> breaks(
      icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status));
  const icu::LocalUTextPointer letters(
      utext_openUTF8(nullptr, text.data(), static_cast<int64_t>(text.size()), &status));
  Check(breaks ? status : U_MISSING_RESOURCE_ERROR);
  breaks->setText(letters.getAlias(), status);
  Check(status);

  std::vector<Word> words;
  for (int begin = 0, end = 0; (end = breaks->next()) != icu::BreakIterator::DONE; begin = end) {
    SplitSegment(letters.getAlias(), begin, end, words);
  }
  for (Word& word : words) {
    word.text = Fold(text.substr(word.begin, word.end - word.begin));
    if (word.kind != Word::Kind::kLetters) continue;
    for (const std::string_view ending : {"'s", "'m", "'d", "'re", "'ve", "'ll"}) {
      if (word.text.ends_with(ending)) word.text.resize(word.text.size() - ending.size());
    }
    std::erase(word.text, '\'');
  }
  std::erase_if(words, [](const Word& word) { return word.text.empty(); });
  return words;
}

std::string Stem(std::string word) {
  const auto english = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  if (word.size() < 3 || !std::ranges::all_of(word, english)) return word;
  if (word.size() > 3 && word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us")) {
    word.pop_back();
  }
  RemoveTense(word);
  if (word.ends_with('y') && Shape(word).ends_with("cv")) word.back() = 'i';
  if (word.size() > 3 && word.ends_with('e') && !IsShort(word.substr(0, word.size() - 1))) {
    word.pop_back();
  }
  return word;
}

}  // namespace cineloom
