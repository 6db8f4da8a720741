#include "text/simplify.h"

#include <unicode/translit.h>
#include <unicode/unistr.h>

#include <memory>

#include "base/error.h"

namespace cineloom {
namespace {

std::unique_ptr<icu::Transliterator> MakeSimplifier() {
  UErrorCode status = U_ZERO_ERROR;
  std::unique_ptr<icu::Transliterator> simplifier(
      icu::Transliterator::createInstance("Traditional-Simplified", UTRANS_FORWARD, status));
  if (U_FAILURE(status) != 0) {
    throw Error(ErrorKind::kSystem,
                std::string("ICU cannot simplify Chinese: ") + u_errorName(status));
  }
  return simplifier;
}

}  // namespace

std::string SimplifyChinese(std::string_view text) {
  thread_local const auto simplifier = MakeSimplifier();
  icu::UnicodeString characters = icu::UnicodeString::fromUTF8(text);
  simplifier->transliterate(characters);
  std::string simplified;
  return characters.toUTF8String(simplified);
}

}  // namespace cineloom
