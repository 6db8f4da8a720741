#include "text/text_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "text/scan.h"
#include "text/strings.h"

namespace cineloom {
namespace {

// Readers keep a record for each.
constexpr int kMaxTextFileLines = 2'000'000;

// Ctrl-Z and zeros pad the ends of some files.
bool IsPadding(char byte) { return byte == '\0' || byte == '\x1A'; }

bool IsBinary(std::string_view text) {
  while (!text.empty() && IsPadding(text.back())) text.remove_suffix(1);
  const std::string_view head = text.substr(0, 4096);
  const size_t controls = std::ranges::count_if(head, [](char byte) {
    const auto code = static_cast<unsigned char>(byte);
    return code < '\t' || (code > '\r' && code < ' ');
  });
  return controls > 2 && controls * 50 > head.size();
}

std::string Normalise(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    // Joined files have a mark in the middle; converting CRLF twice gives CR CR LF.
    if (TakePrefix(text, "\uFEFF")) continue;
    if (TakePrefix(text, "\r\r\n") || TakePrefix(text, "\r\n") || TakePrefix(text, "\r")) {
      result += '\n';
    } else {
      if (!IsPadding(text.front())) result += text.front();
      text.remove_prefix(1);
    }
  }
  return result;
}

// Text copied from a chat or a README keeps the fence round it. Lines keep their numbers.
void RemoveFence(std::string& text) {
  const std::string_view trimmed = Trim(text);
  if (!trimmed.starts_with("```") || !trimmed.ends_with("\n```")) return;
  const size_t open = text.find("```");
  text.erase(text.rfind("```"));
  text.erase(open, text.find('\n', open) - open);
}

}  // namespace

TextFile::TextFile(const std::filesystem::path& path, ErrorKind kind, std::string_view language)
    : name_(Printable(path)), kind_(kind) {
  std::string bytes;
  try {
    bytes = ReadFile(path, kMaxTextFileBytes);
  } catch (const Error& error) {
    throw Error(kind, error.what());
  }
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
    Fail(0, "it is a workbook, document or ZIP archive; save or unpack it as CSV or plain text");
  }
  if (bytes.starts_with("\x1F\x8B")) Fail(0, "it is compressed with gzip; unpack it first");
  if (bytes.starts_with("{\\rtf")) Fail(0, "it is rich text (RTF); save it as plain text");
  decoded_ = DecodeText(bytes, language);
  if (IsBinary(decoded_.text)) Fail(0, "it is not a text file");
  decoded_.text = Normalise(decoded_.text);
  if (std::ranges::count(decoded_.text, '\n') > kMaxTextFileLines)
    Fail(0, fmt::format("it has over {} lines, the limit", kMaxTextFileLines));
  RemoveFence(decoded_.text);
}

std::string TextFile::EncodingWarning() const {
  if (decoded_.certainty == Certainty::kSure) return {};
  return fmt::format(
      "{}: unsure of the encoding, read as {}; save it as UTF-8 if letters are wrong", name_,
      decoded_.encoding);
}

void TextFile::RequireKnownEncoding() const {
  if (decoded_.certainty != Certainty::kUnsure) return;
  Fail(0,
       fmt::format("cannot tell its encoding (perhaps {}); save it as UTF-8", decoded_.encoding));
}

void TextFile::Fail(int line, std::string_view cause) const {
  throw Error(kind_, line > 0 ? fmt::format("{}, line {}: {}", name_, line, cause)
                              : fmt::format("{}: {}", name_, cause));
}

}  // namespace cineloom
