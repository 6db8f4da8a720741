#include "inputs/ids.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "text/strings.h"
#include "text/utf8.h"

namespace cineloom {
namespace {

// File names end at 255 bytes, and suffixes are added.
constexpr size_t kMaxIdBytes = 200;
constexpr size_t kMaxSlugBytes = 32;

std::string_view Cause(std::string_view id) {
  if (Trim(id).empty()) return "it is empty";
  if (id.size() > kMaxIdBytes) return "it is longer than 200 bytes";
  if (!IsValidUtf8(id)) return "it is not valid UTF-8";
  if (id.find_first_of("/\\") != std::string_view::npos) return "it holds a slash or backslash";
  if (id.starts_with('.')) return "it starts with a dot";
  const std::string lower = AsciiLower(id);
  if (lower == "status.json" || lower == "trace.json" || lower == "report.html" ||
      lower.ends_with(".report.html"))
    return "the output folder uses that name";
  while (!id.empty()) {
    const char32_t code = TakeCodePoint(id).value_or(0);
    if (code < 0x20 || (code >= 0x7F && code < 0xA0)) return "it holds a control character";
  }
  return {};
}

}  // namespace

std::string IdProblem(std::string_view id) {
  const std::string_view cause = Cause(id);
  if (cause.empty()) return {};
  return fmt::format("the id {} cannot name a folder: {}", QuoteValue(Printable(id)), cause);
}

void CheckId(std::string_view id) {
  const std::string problem = IdProblem(id);
  if (!problem.empty()) throw Error(ErrorKind::kUsage, problem);
}

std::string IdFromText(std::string_view text) {
  const std::string key = NameKey(text);
  std::string slug;
  for (std::string_view rest = key; !rest.empty() && slug.size() <= kMaxSlugBytes;) {
    const char32_t code = TakeCodePoint(rest).value_or(0);
    if (IsLetterOrDigit(code)) {
      AppendCodePoint(code, slug);
    } else if (!slug.empty() && slug.back() != '-' && code != U'\'' && code != U'’') {
      slug += '-';
    }
  }
  if (slug.size() > kMaxSlugBytes) {
    const size_t gap = slug.rfind('-');
    slug.resize(gap == std::string::npos ? Utf8Prefix(slug, kMaxSlugBytes).size() : gap);
  }
  if (slug.empty()) slug = "edit";
  if (slug.back() != '-') slug += '-';
  return slug + HashBytes(key).substr(0, 6);
}

}  // namespace cineloom
