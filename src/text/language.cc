#include "text/language.h"

#include <unicode/locid.h>
#include <unicode/unistr.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "text/scan.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

using WordsOfLanguage = std::pair<std::string_view, std::string_view>;

// What ICU does not know: the bibliographic codes that Matroska uses, withdrawn codes, and the
// habits of subtitle sites.
constexpr auto kOtherNames = std::to_array<WordsOfLanguage>({
    {"bo", "tib"},
    {"cs", "cze"},
    {"cy", "wel"},
    {"de", "ger"},
    {"el", "gre"},
    {"es", "esp,castellano,latino"},
    {"eu", "baq"},
    {"fa", "per,farsi"},
    {"fr", "fre"},
    {"he", "iw"},
    {"hy", "arm"},
    {"is", "ice"},
    {"ja", "jp,jap"},
    {"ka", "geo"},
    {"mi", "mao"},
    {"mk", "mac"},
    {"ms", "may"},
    {"my", "bur"},
    {"nl", "dut"},
    {"pt", "pob,ptbr,brazilian,brazilian portuguese"},
    {"ro", "rum"},
    {"sk", "slo"},
    {"sq", "alb"},
    {"tl", "tgl,fil,filipino,tagalog"},
    {"en", "英文"},
    {"zh",
     "chi,chs,cht,chn,cn,zhs,zht,gb,big5,cmn,yue,mandarin,cantonese,simplified chinese,"
     "traditional chinese,简体,繁体,繁體,简中,繁中,简体中文,繁体中文,繁體中文,中英,简英,中字"},
});

// Words that are frequent in one language's dialogue and rare in the others'.
constexpr auto kCommonWords = std::to_array<WordsOfLanguage>({
    {"de", "ich und nicht ist das sie ein wir"},
    {"en", "the you and that what this with have"},
    {"es", "el los pero usted eso muy una y"},
    {"fr", "vous pas est les et une nous pour"},
    {"it", "che non di sono per questo cosa ho"},
    {"nl", "ik het een niet dat wat van zijn"},
    {"pt", "não você uma eu isso com ele um"},
});

std::map<std::string, std::string> MakeNames() {
  std::map<std::string, std::string> names;
  for (const auto& [code, others] : kOtherNames) {
    for (const std::string_view other : Split(others, ',')) names.emplace(other, code);
  }
  for (const char* const* code = icu::Locale::getISOLanguages(); *code != nullptr; ++code) {
    if (std::string_view(*code).size() != 2) continue;
    const icu::Locale locale(*code);
    names.emplace(*code, *code);
    names.emplace(locale.getISO3Language(), *code);
    for (const icu::Locale& reader :
         {icu::Locale::getEnglish(), icu::Locale::getChinese(), locale}) {
      icu::UnicodeString wide;
      std::string name;
      names.emplace(NameKey(locale.getDisplayLanguage(reader, wide).toUTF8String(name)), *code);
    }
  }
  names.erase("");
  return names;
}

std::string GuessByScript(std::string_view text) {
  std::map<int, size_t> counts;
  while (!text.empty()) {
    UErrorCode status = U_ZERO_ERROR;
    ++counts[uscript_getScript(static_cast<UChar32>(TakeCodePoint(text).value_or(0)), &status)];
  }
  const size_t kana = counts[USCRIPT_HIRAGANA] + counts[USCRIPT_KATAKANA];
  if (counts[USCRIPT_HANGUL] > counts[USCRIPT_LATIN]) return "ko";
  if (kana + counts[USCRIPT_HAN] <= counts[USCRIPT_LATIN]) return {};
  return kana * 5 > counts[USCRIPT_HAN] ? "ja" : "zh";
}

}  // namespace

std::string NormaliseLanguage(std::string_view tag) {
  static const std::map<std::string, std::string> names = MakeNames();
  const std::string key = NameKey(tag);
  const auto name = names.find(std::string(Trim(key.substr(0, key.find_first_of("-_([&+,;")))));
  return name == names.end() ? "" : name->second;
}

std::string GuessLanguage(std::string_view text) {
  if (std::string language = GuessByScript(text); !language.empty()) return language;
  const auto in_word = [](char byte) { return IsAsciiLetter(byte) || (byte & 0x80) != 0; };
  const std::string lower = AsciiLower(text);
  std::map<std::string_view, size_t> counts;
  size_t total = 0;
  for (std::string_view rest = lower; !rest.empty(); ++total) {
    ++counts[TakeWhile(rest, in_word)];
    TakeWhile(rest, [&](char byte) { return !in_word(byte); });
  }
  std::string_view best;
  size_t most = std::max<size_t>(1, total / 25);
  for (const auto& [language, words] : kCommonWords) {
    size_t hits = 0;
    for (const std::string_view word : Split(words, ' ')) hits += counts[word];
    if (hits > most) best = language;
    most = std::max(most, hits);
  }
  return std::string(best);
}

}  // namespace cineloom
