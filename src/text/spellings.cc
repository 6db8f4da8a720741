#include "text/spellings.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

namespace cineloom {

std::set<std::string> UnicodeSpellings(std::string_view name) {
  std::set<std::string> spellings{std::string(name)};
  UErrorCode status = U_ZERO_ERROR;
  for (const icu::Normalizer2* form :
       {icu::Normalizer2::getNFCInstance(status), icu::Normalizer2::getNFDInstance(status)}) {
    std::string spelling;
    icu::StringByteSink sink(&spelling);
    if (form != nullptr) form->normalizeUTF8(0, name, sink, nullptr, status);
    if (status <= U_ZERO_ERROR) spellings.insert(spelling);
  }
  return spellings;
}

}  // namespace cineloom
