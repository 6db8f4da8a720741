#include "text/decode.h"

#include <uchardet.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "text/scan.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

using std::string_view_literals::operator""sv;
using Pair = std::pair<std::string_view, std::string_view>;

constexpr std::string_view kWestern = "windows-1252";
constexpr std::string_view kChinese = "gb18030";

// With fewer bytes outside ASCII than this, uchardet's statistics are often wrong.
constexpr int kEnoughEvidence = 40;

bool IsHigh(char byte) { return (byte & 0x80) != 0; }

// Bad bytes become U+FFFD; so does everything, if ICU lacks the encoding.
std::string Convert(std::string_view bytes, std::string_view encoding) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open(std::string(encoding).c_str(), &status));
  icu::UnicodeString wide(bytes.data(), static_cast<int32_t>(bytes.size()), converter.getAlias(),
                          status);
  if (U_FAILURE(status) != 0) return "\uFFFD";
  // Some of ICU's converters mark a bad byte with SUB instead.
  if (bytes.find('\x1A') == std::string_view::npos) wide.findAndReplace(u"\x1A", u"\uFFFD");
  std::string text;
  return wide.toUTF8String(text);
}

bool IsWhole(std::string_view text) { return text.find("\uFFFD") == std::string_view::npos; }

// The wide Unicode encoding that a byte-order mark or the places of the zero bytes show.
std::string_view WideEncoding(std::string_view bytes) {
  constexpr std::array<Pair, 4> kMarks = {{{"\xFF\xFE\0\0"sv, "utf-32le"},
                                           {"\0\0\xFE\xFF"sv, "utf-32be"},
                                           {"\xFF\xFE", "utf-16le"},
                                           {"\xFE\xFF", "utf-16be"}}};
  for (const auto& [mark, encoding] : kMarks) {
    if (bytes.starts_with(mark)) return encoding;
  }
  const std::string_view head = bytes.substr(0, 4096);
  std::array<size_t, 2> zeros{};
  for (size_t i = 0; i < head.size(); ++i) zeros[i % 2] += head[i] == '\0' ? 1 : 0;
  const auto [fewer, more] = std::minmax(zeros[0], zeros[1]);
  if (more < 2 || more * 16 < head.size() || fewer * 4 > more) return {};
  return zeros[1] > zeros[0] ? "utf-16le" : "utf-16be";
}

// A UTF-8 file with a few stray bytes, as when a line was pasted in by an older editor.
std::optional<std::string> ReadDamagedUtf8(std::string_view bytes) {
  std::string text;
  size_t good = 0;
  size_t bad = 0;
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::string_view before = rest;
    const bool valid = TakeCodePoint(rest).has_value();
    const std::string_view taken = before.substr(0, before.size() - rest.size());
    good += valid && taken.size() > 1 ? 1 : 0;
    bad += valid ? 0 : 1;
    if (bad > 1000) return std::nullopt;
    text += valid ? std::string(taken) : Convert(taken, kWestern);
  }
  if (good < 4 * bad && !bytes.starts_with("\uFEFF")) return std::nullopt;
  return text;
}

std::string Detect(std::string_view bytes) {
  // Timing lines would drown the statistics of the words.
  std::string sample;
  while (!bytes.empty() && sample.size() < 200000) {
    const std::string_view line = TakeField(bytes, '\n');
    if (std::ranges::any_of(line, IsHigh)) sample.append(line).append("\n");
  }
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(),
                                                                       uchardet_delete);
  uchardet_handle_data(detector.get(), sample.data(), sample.size());
  uchardet_data_end(detector.get());
  std::string name = AsciiLower(uchardet_get_charset(detector.get()));
  // Files mostly use Windows' supersets of these.
  constexpr std::array<Pair, 7> kSupersets = {{{"iso-8859-1", kWestern},
                                               {"iso-8859-9", "windows-1254"},
                                               {"iso-8859-8", "windows-1255"},
                                               {"tis-620", "windows-874"},
                                               {"euc-kr", "windows-949"},
                                               {"uhc", "windows-949"},
                                               {"mac-cyrillic", "x-mac-cyrillic"}}};
  // ISO 8859 has only control codes where Windows has letters and quotes.
  const auto is_control = [](char byte) { return (byte & 0xE0) == 0x80; };
  if (name == "iso-8859-2" && std::ranges::any_of(sample, is_control)) return "windows-1250";
  const auto* superset = std::ranges::find(kSupersets, name, &Pair::first);
  return superset == kSupersets.end() ? name : std::string(superset->second);
}

// The legacy encodings of a language, the commonest first.
std::string_view EncodingsOf(std::string_view language) {
  constexpr std::array<Pair, 13> kEncodings = {{
      {"en fr de es it pt nl da sv no nb fi is ca id ms", kWestern},
      {"pl cs sk hu sl hr bs ro sq", "windows-1250 iso-8859-2"},
      {"ru uk bg be mk", "windows-1251 koi8-r iso-8859-5 ibm866"},
      {"el", "windows-1253 iso-8859-7"},
      {"tr", "windows-1254"},
      {"he", "windows-1255"},
      {"ar fa ur", "windows-1256 iso-8859-6"},
      {"et lv lt", "windows-1257"},
      {"vi", "windows-1258"},
      {"th", "windows-874"},
      {"zh", "gb18030 big5"},
      {"ja", "shift_jis euc-jp"},
      {"ko", "windows-949"},
  }};
  for (const auto& [languages, encodings] : kEncodings) {
    if (language.size() == 2 && languages.find(language) != std::string_view::npos) {
      return encodings;
    }
  }
  return {};
}

// Nearly all pairs of bytes are GB 2312's punctuation or its common characters.
bool LooksChinese(std::string_view bytes) {
  size_t common = 0;
  size_t other = 0;
  bool beyond_korean = false;
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (!IsHigh(bytes[i])) continue;
    const auto lead = static_cast<unsigned char>(bytes[i]);
    ++i;
    const bool paired = i < bytes.size() && static_cast<unsigned char>(bytes[i]) >= 0xA1;
    const bool known = (lead >= 0xA1 && lead <= 0xA3) || (lead >= 0xB0 && lead <= 0xD7);
    ++(paired && known ? common : other);
    beyond_korean |= paired && known && lead > 0xC8;
  }
  return beyond_korean && common >= 4 * other;
}

// Accented letters and punctuation stand alone or in pairs among ASCII. Letters whose bytes are
// common in Czech, Polish or Turkish text are left out.
bool LooksWestern(std::string_view text) {
  constexpr std::u32string_view kLetters = U"àáâãäåçèéêëíîïñòóôõöùúûüßœÀÁÂÄÅÇÈÉÊÍÑÓÖÚÜ";
  constexpr std::u32string_view kMarks = U"‘’“”„–—…•€«»°©®™×·§½\u00A0";
  constexpr std::u32string_view kOpeners = U"¿¡£";
  int run = 0;
  bool in_word = false;
  while (!text.empty()) {
    const char32_t code = TakeCodePoint(text).value_or(0);
    const bool letter = kLetters.find(code) != std::u32string_view::npos;
    const bool mark = kMarks.find(code) != std::u32string_view::npos ||
                      (!in_word && kOpeners.find(code) != std::u32string_view::npos);
    run = letter ? run + 1 : 0;
    if (run > 2 || (code >= 0x80 && !letter && !mark)) return false;
    in_word = letter || (code < 0x80 && IsAsciiLetter(static_cast<char>(code)));
  }
  return true;
}

DecodedText ReadAs(std::string_view bytes, std::string_view encoding, Certainty certainty) {
  return {Convert(bytes, encoding), std::string(encoding), certainty};
}

// What uchardet makes of the bytes.
struct Detection {
  DecodedText decoded;
  bool usable = false;
  bool well_founded = false;
};

std::optional<DecodedText> DecodeByLanguage(std::string_view bytes, std::string_view language,
                                            const Detection& detection) {
  const std::vector<std::string_view> encodings = Split(EncodingsOf(language), ' ');
  if (encodings.front().empty()) return std::nullopt;
  DecodedText usual = ReadAs(bytes, encodings.front(), Certainty::kLikely);
  if (detection.usable && (std::ranges::count(encodings, detection.decoded.encoding) > 0 ||
                           usual.text == detection.decoded.text)) {
    return detection.decoded;
  }
  // A file's name can be wrong about its language, but uchardet also mixes up Latin alphabets.
  const bool latin =
      std::ranges::count_if(bytes, IsHigh) * 3 < std::ranges::count_if(bytes, IsAsciiLetter);
  if (IsWhole(usual.text) && (!detection.well_founded || latin)) return usual;
  return std::nullopt;
}

DecodedText DecodeLegacy(std::string_view bytes, std::string_view language) {
  const std::string name = Detect(bytes);
  Detection detection{ReadAs(bytes, name.empty() ? kWestern : name, Certainty::kSure)};
  const DecodedText& detected = detection.decoded;
  detection.usable = !name.empty() && IsWhole(detected.text);
  detection.well_founded =
      detection.usable && std::ranges::count_if(bytes, IsHigh) >= kEnoughEvidence;
  if (auto decoded = DecodeByLanguage(bytes, language, detection)) return *decoded;

  DecodedText western = ReadAs(bytes, kWestern, Certainty::kLikely);
  if (detection.well_founded) {
    if (western.text == detected.text || !LooksWestern(western.text)) return detected;
    // Hungarian looks western too, and there uchardet is right.
    const bool central = name == "windows-1250" || name == "iso-8859-2";
    return central ? ReadAs(bytes, name, Certainty::kLikely) : western;
  }
  DecodedText chinese = ReadAs(bytes, kChinese, Certainty::kLikely);
  if (LooksChinese(bytes) && IsWhole(chinese.text)) {
    return detection.usable && chinese.text == detected.text ? detected : chinese;
  }
  if (LooksWestern(western.text)) return western;
  return ReadAs(bytes, detection.usable ? name : kWestern, Certainty::kUnsure);
}

}  // namespace

DecodedText DecodeText(std::string_view bytes, std::string_view language) {
  DecodedText decoded{{}, "utf-8"};
  if (const std::string_view wide = WideEncoding(bytes); !wide.empty()) {
    decoded = {Convert(bytes, wide), std::string(wide)};
    if (!IsWhole(decoded.text)) decoded.certainty = Certainty::kUnsure;
  } else if (IsValidUtf8(bytes)) {
    decoded.text = bytes;
  } else if (std::optional<std::string> text = ReadDamagedUtf8(bytes)) {
    decoded = {std::move(*text), "utf-8 with stray bytes", Certainty::kUnsure};
  } else {
    decoded = DecodeLegacy(bytes, language);
  }
  if (decoded.text.starts_with("\uFEFF")) decoded.text.erase(0, 3);
  return decoded;
}

}  // namespace cineloom
