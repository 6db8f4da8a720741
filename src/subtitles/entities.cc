#include "subtitles/entities.h"

#include <charconv>
#include <cstdint>
#include <map>
#include <optional>

#include "text/scan.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

// The names of U+00A0 to U+00FF, in order.
constexpr std::string_view kLatin1Names =
    "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn "
    "sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave "
    "Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml "
    "ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN "
    "szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave "
    "iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute "
    "ucirc uuml yacute thorn yuml";

std::map<std::string_view, char32_t> MakeNames() {
  std::map<std::string_view, char32_t> names = {
      {"amp", U'&'},   {"AMP", U'&'},   {"lt", U'<'},    {"LT", U'<'},    {"gt", U'>'},
      {"GT", U'>'},    {"quot", U'"'},  {"QUOT", U'"'},  {"apos", U'\''}, {"lrm", 0x200E},
      {"rlm", 0x200F}, {"ndash", U'–'}, {"mdash", U'—'}, {"lsquo", U'‘'}, {"rsquo", U'’'},
      {"ldquo", U'“'}, {"rdquo", U'”'}, {"bdquo", U'„'}, {"bull", U'•'},  {"hellip", U'…'},
      {"euro", U'€'},  {"trade", U'™'}, {"oelig", U'œ'}, {"OElig", U'Œ'}, {"sung", U'♪'},
      {"ensp", U' '},  {"emsp", U' '},  {"thinsp", U' '}};
  char32_t code = 0xA0;
  for (const std::string_view name : Split(kLatin1Names, ' ')) names.emplace(name, code++);
  return names;
}

std::optional<char32_t> NumberedCharacter(std::string_view digits) {
  const int base = TakePrefix(digits, "x") || TakePrefix(digits, "X") ? 16 : 10;
  uint32_t code = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), code, base);
  if (error != std::errc() || end != digits.end()) return std::nullopt;
  return code;
}

// Takes what follows an ampersand.
std::optional<char32_t> TakeEntity(std::string_view& text) {
  static const std::map<std::string_view, char32_t> names = MakeNames();
  const bool numbered = TakePrefix(text, "#");
  const std::string_view name =
      TakeWhile(text, [](char byte) { return IsAsciiLetter(byte) || IsAsciiDigit(byte); });
  TakePrefix(text, ";");
  if (numbered) return NumberedCharacter(name);
  const auto known = names.find(name);
  if (known == names.end()) return std::nullopt;
  return known->second;
}

}  // namespace

std::string DecodeEntities(std::string_view text) {
  std::string decoded;
  while (text.find('&') != std::string_view::npos) {
    decoded += TakeField(text, '&');
    std::string_view ahead = text;
    const std::optional<char32_t> code = TakeEntity(ahead);
    if (code) text = ahead;
    AppendCodePoint(code.value_or(U'&'), decoded);
  }
  return decoded.append(text);
}

}  // namespace cineloom
