#include "bench/judging_json.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.h"
#include "bench/statistics.h"
#include "inputs/json_input.h"
#include "text/scan.h"
#include "text/text_file.h"
#include "text/utf8.h"

namespace cineloom::judging {
namespace {

// Copying or printing a value recurses.
constexpr int kDeepestValue = 64;

bool IsPythonSpace(char32_t code) {
  return (code >= 0x09 && code <= 0x0D) || (code >= 0x1C && code <= 0x20) || code == 0x85 ||
         code == 0xA0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200A) || code == 0x2028 ||
         code == 0x2029 || code == 0x202F || code == 0x205F || code == 0x3000;
}

// Removes the characters at the front that are white space, or that are not.
std::string_view TakeRun(std::string_view& text, bool spaces) {
  const std::string_view whole = text;
  for (std::string_view rest = text; !rest.empty(); text = rest) {
    if (IsPythonSpace(TakeCodePoint(rest).value_or(0)) != spaces) break;
  }
  return whole.substr(0, whole.size() - text.size());
}

Json ParseOrThrow(std::string_view text) {
  return Json::parse(text, [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > kDeepestValue) throw Error(ErrorKind::kBadInput, "it is nested too deeply");
    return true;
  });
}

bool IsSurrogateEscape(std::string_view text, std::string_view third_digits) {
  return text.size() >= 6 && text.starts_with("\\u") && (text[2] == 'd' || text[2] == 'D') &&
         third_digits.find(text[3]) != std::string_view::npos;
}

// From its opening quote, with U+FFFD for each lone surrogate.
std::string TakeStringMended(std::string_view& text) {
  constexpr std::string_view kHigh = "89abAB";
  constexpr std::string_view kLow = "cdefCDEF";
  std::string mended;
  for (bool closed = false; !text.empty() && !closed;) {
    closed = text.front() == '"' && !mended.empty();
    size_t length = std::min<size_t>(text.front() == '\\' ? 2 : 1, text.size());
    const bool high = IsSurrogateEscape(text, kHigh);
    const bool paired = high && IsSurrogateEscape(text.substr(6), kLow);
    const bool lone = !paired && (high || IsSurrogateEscape(text, kLow));
    if (paired || lone) length = paired ? 12 : 6;
    mended += lone ? "\\ufffd" : text.substr(0, length);
    text.remove_prefix(length);
  }
  return mended;
}

// A number that is not finite becomes the string that Python prints for it.
std::string TakeWordMended(std::string_view& text) {
  const std::string_view word =
      text.substr(0, std::max<size_t>(text.find_first_of("\"{}[],: \t\r\n"), 1));
  text.remove_prefix(word.size());
  if (word == "NaN") return R"("nan")";
  double number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  const bool overflows = error == std::errc::result_out_of_range && end == word.end() &&
                         word.find('-', 1) == std::string_view::npos;
  if (!overflows && word != "Infinity" && word != "-Infinity") return std::string(word);
  return word.front() == '-' ? R"("-inf")" : R"("inf")";
}

}  // namespace

std::optional<Json> ParseAsPython(std::string_view text) {
  std::string mended;
  while (!text.empty())
    mended += text.front() == '"' ? TakeStringMended(text) : TakeWordMended(text);
  return ParseStrictly(mended);
}

std::optional<Json> ParseStrictly(std::string_view text) {
  try {
    return ParseOrThrow(text);
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

std::string ParseFault(std::string_view text) {
  constexpr size_t kLongestBytes = 200;
  try {
    ParseOrThrow(text);
    return "";
  } catch (const std::exception& error) {
    std::string_view what = error.what();
    if (what.starts_with('[')) TakeField(what, ' ');  // The library's number for the fault.
    return OneLine(Utf8Prefix(what, kLongestBytes));
  }
}

Json ReadJsonFile(const std::filesystem::path& path) {
  const TextFile file(path, ErrorKind::kBadInput);
  const std::string plain = PlainJsonOf(file);
  std::optional<Json> value = ParseStrictly(plain);
  if (!value) file.Fail(0, "it is not JSON: " + ParseFault(plain));
  return *std::move(value);
}

const Json& Member(const Json& object, std::string_view key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

std::string_view Stripped(std::string_view text) {
  TakeRun(text, /*spaces=*/true);
  size_t length = 0;
  for (std::string_view rest = text; !rest.empty(); TakeRun(rest, /*spaces=*/true)) {
    TakeRun(rest, /*spaces=*/false);
    length = text.size() - rest.size();
  }
  return text.substr(0, length);
}

std::string Collapsed(std::string_view text) {
  std::string words;
  for (text = Stripped(text); !text.empty(); TakeRun(text, /*spaces=*/true))
    words.append(words.empty() ? "" : " ").append(TakeRun(text, /*spaces=*/false));
  return words;
}

std::string AsText(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_null()) return "None";
  if (value.is_boolean()) return value.get<bool>() ? "True" : "False";
  if (!value.is_number_float()) return Compact(value);
  const std::string shortest = fmt::format("{}", value.get<double>());
  return shortest + (shortest.find_first_of(".e") == std::string::npos ? ".0" : "");
}

std::string MemberText(const Json& object, std::string_view key) {
  return object.contains(key) ? std::string(Stripped(AsText(Member(object, key)))) : "";
}

std::optional<double> AsNumber(const Json& value) {
  if (value.is_number()) return value.get<double>();
  if (value.is_boolean()) return value.get<bool>() ? 1 : 0;
  if (!value.is_string()) return std::nullopt;
  std::string_view text = Stripped(value.get_ref<const std::string&>());
  if (!text.starts_with("+-")) TakePrefix(text, "+");
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || std::isnan(number)) return std::nullopt;
  return number;
}

bool IsTruthy(const Json& value) {
  if (value.is_string()) return !value.get_ref<const std::string&>().empty();
  if (const std::optional<double> number = AsNumber(value)) return *number != 0;
  return !value.empty();
}

const Json& FirstTruthy(const Json& object, std::initializer_list<std::string_view> keys) {
  static const Json none;
  for (const std::string_view key : keys) {
    if (IsTruthy(Member(object, key))) return Member(object, key);
  }
  return none;
}

Json MeanOfNumbers(std::span<const Json> values) {
  double sum = 0;
  int count = 0;
  for (const Json& value : values) {
    if (!value.is_number()) continue;
    sum += value.get<double>();
    ++count;
  }
  return count == 0 ? Json() : Json(sum / count);
}

Json RoundedOrNull(const Json& value, int places) {
  return value.is_number() ? Json(Rounded(value.get<double>(), places)) : Json();
}

std::string Compact(const Json& value) {
  return value.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

std::string Indented(const Json& value) {
  return value.dump(2, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

std::string Packed(const Json& value) {
  std::string bytes;
  Json::to_cbor(value, bytes);
  return bytes;
}

Json Unpacked(const std::string& bytes) { return Json::from_cbor(bytes); }

}  // namespace cineloom::judging
