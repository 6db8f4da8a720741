#include "text/sound.h"

#include <unicode/translit.h>

#include <algorithm>
#include <memory>

#include "base/error.h"

namespace cineloom {

std::string SoundOfName(std::string_view name) {
  thread_local const std::unique_ptr<icu::Transliterator> rules = [] {
    UErrorCode status = U_ZERO_ERROR;
    UParseError place;
    std::unique_ptr<icu::Transliterator> made(icu::Transliterator::createFromRules(
        "sound",
        u"::Han-Latin; ::Latin-ASCII; ::Lower;"
        u"[aeiou] { r } [^aeiou] > ; ng > n; ph > f; th > t; c } [eiy] > s; ch > s; ::Null;"
        u"[aeiouyh] > ; [^a-z] > ; r > l; d > t; b > p; [gcq] > k; [vw] > f; [zxj] > s;",
        UTRANS_FORWARD, place, status));
    if (U_FAILURE(status) != 0) throw Error(ErrorKind::kSystem, u_errorName(status));
    return made;
  }();
  icu::UnicodeString text = icu::UnicodeString::fromUTF8(name);
  rules->transliterate(text);
  std::string sound;
  text.toUTF8String(sound);
  sound.erase(std::ranges::unique(sound).begin(), sound.end());
  return sound;
}

}  // namespace cineloom
