#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "base/error.h"
#include "text/decode.h"

namespace cineloom {

inline constexpr int64_t kMaxTextFileBytes = int64_t{64} << 20;

// A user's text file in any encoding, and the way to report its faults.
class TextFile {
 public:
  // This and Fail throw errors of `kind`. `language` is a hint for DecodeText.
  TextFile(const std::filesystem::path& path, ErrorKind kind, std::string_view language = {});

  // UTF-8 with "\n" line ends, and without NUL or byte-order marks.
  const std::string& text() const { return decoded_.text; }
  const std::string& name() const { return name_; }

  // Empty when the encoding is certain.
  std::string EncodingWarning() const;

  // For readers that cannot warn: fails if the encoding is a mere guess.
  void RequireKnownEncoding() const;

  // Lines count from 1; 0 blames the whole file.
  [[noreturn]] void Fail(int line, std::string_view cause) const;

 private:
  std::string name_;
  ErrorKind kind_;
  DecodedText decoded_;
};

}  // namespace cineloom
