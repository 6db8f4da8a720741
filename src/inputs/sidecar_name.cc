#include "inputs/sidecar_name.h"

#include <algorithm>
#include <initializer_list>

#include "text/language.h"
#include "text/scan.h"
#include "text/strings.h"

namespace cineloom {
namespace {

constexpr std::string_view kTagGaps = "._- []()&+,";

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

// What may follow a language: "pt-BR", "zh-Hans", "es-419", "Chinese (Simplified)".
bool IsVariant(std::string_view word) {
  return word.size() == 2 || (word.size() == 3 && IsAllDigits(word)) ||
         IsOneOf(word, {"hans", "hant", "latn", "cyrl", "orig"});
}

void ReadWord(std::string_view word, SidecarTags& tags) {
  const bool has_language = !tags.language.empty();
  if (IsOneOf(word, {"descriptions", "description"})) {
    tags.descriptions = true;
  } else if (IsOneOf(word, {"forced", "foreign", "signs"})) {
    tags.forced = true;
  } else if (word == "commentary") {
    tags.commentary = true;
  } else if (IsOneOf(word, {"sdh", "cc"}) || (word == "hi" && has_language)) {
    // Alone, "hi" is Hindi.
    tags.sdh = true;
  } else if (IsOneOf(word, {"sc", "tc", "simplified", "traditional"})) {
    // On subtitles, "sc" is simplified Chinese far more often than Sardinian.
    if (!has_language) tags.language = "zh";
  } else if (const std::string language = NormaliseLanguage(word); !language.empty()) {
    if (!has_language) tags.language = language;
  } else if (!IsOneOf(word, {"default", "full", "und", "sub", "subs", "subtitles", "captions"})) {
    tags.unknown |= !has_language || !IsVariant(word);
  }
}

}  // namespace

SidecarTags ParseSidecarTags(std::string_view text) {
  SidecarTags tags;
  for (TakeAnyOf(text, kTagGaps); !text.empty(); TakeAnyOf(text, kTagGaps)) {
    const std::string_view word =
        TakeWhile(text, [](char byte) { return kTagGaps.find(byte) == std::string_view::npos; });
    ReadWord(AsciiLower(word), tags);
  }
  return tags;
}

}  // namespace cineloom
